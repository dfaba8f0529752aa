"""From an assignment's source to its notebooks."""
