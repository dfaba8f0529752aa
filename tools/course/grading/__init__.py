"""Run submissions, and decide what each check earns."""
