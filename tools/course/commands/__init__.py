"""The commands. docs/course.md lists them."""
