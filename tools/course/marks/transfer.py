"""When work turns out to be another student's, move what was recorded about it."""

from tools.course.intake import arrivals
from tools.course.intake.records import COUNTS
from tools.course.marks import parts
from tools.course.marks.given import PREFIX, Mark, Marks
from tools.course.marks.results import TEAM
from tools.course.store.history import History


def move_decisions(history: History, former: str, student: str) -> None:
    """Merge a row into another: its extensions, adjustments, partners and marks by hand."""
    reason, by_hand = f"{former} is {student}", parts.items_by_hand(history)
    for assignment, who, what in dict.fromkeys(event.key for event in history.events):
        value = history.get(assignment, who, what)
        follows_a_notebook = what == COUNTS or (
            what.startswith(PREFIX) and assignment not in by_hand
        )
        if what == TEAM and value:
            teams = [list(dict.fromkeys(student if s == former else s for s in t)) for t in value]
            history.set(assignment, "", TEAM, teams, reason)
        elif who != former or value is None or follows_a_notebook:
            continue
        elif history.get(assignment, student, what) in (None, value):
            history.set(assignment, student, what, value, reason)
            history.set(assignment, former, what, None, reason)
        else:
            print(f"{student} keeps their own, and not:\n{history.of(assignment, who, what)[-1]}")


def move_marks(given: Marks) -> None:
    """A mark follows its notebook, once that has been graded as its new owner's."""
    history, assignment = given.history, given.assignment
    owned = {(a.owner(history), a.version) for a in arrivals.load(given.course, assignment)}
    counted = [e for e in history.events if (e.assignment, e.what) == (assignment, COUNTS)]
    given_up = {(e.student, e.value) for e in counted if e.value} - owned
    withdrawn, moved = {}, {}
    for former, notebook in sorted(given_up):
        for student in (s for s in given.parts if history.get(assignment, s, COUNTS) == notebook):
            for name, part in given.parts[student].items():
                mark = given.get(former, name)
                if mark.version == part.version != given.get(student, name).version:
                    withdrawn[former, name], moved[student, name] = Mark(), mark
    given.give(withdrawn | moved, "it follows the notebook")
