"""Release, grade, mark and hand back assignments. docs/course.md is the manual."""

from tools.dispatch import Refusal


class CourseError(Refusal):
    """Something that the lecturer can mend. The message says how."""
