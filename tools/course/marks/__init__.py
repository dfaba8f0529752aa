"""From the history to each student's total."""
