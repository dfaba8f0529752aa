"""What markers, students and platforms are shown."""
