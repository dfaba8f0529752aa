"""Give each run of a submission a process that can reach nothing but its own folder."""
