"""The commands that record the lecturer's decisions about students and their work."""

import re
from argparse import Namespace
from collections.abc import Callable
from functools import wraps

from tools.course import CourseError
from tools.course.commands import opening, update
from tools.course.commands.opening import student
from tools.course.intake import arrivals, records
from tools.course.marks import parts, results, sheets
from tools.course.marks.given import Marks
from tools.course.marks.lateness import Calendar
from tools.course.people import names, roster
from tools.course.store import dates
from tools.course.store.folder import Course
from tools.course.store.history import (
    ADJUSTMENT,
    BY_HAND,
    COUNTS,
    DEADLINE,
    EXTENSION,
    OWNER,
    RUN,
    SENT,
    TEAM,
)


def _decision(decide: Callable[[Course, Namespace], None]) -> opening.Command:
    """Make a command that shows what it recorded, and renews whatever follows from it."""

    @opening.in_a_course
    @wraps(decide)
    def command(course: Course, given: Namespace) -> None:
        if given.action != "resolve":
            update.read_sheets(course)
        start = len(course.history.events)
        decide(course, given)
        try:
            update.export(course)
        finally:  # the decision stands even if a page or a sheet cannot be written
            print("\n".join(map(str, course.history.events[start:])) or "Nothing has changed.")
        for reminder in update.due_for_grading(course):
            print(reminder)

    return command


@_decision
def settle(course: Course, given: Namespace) -> None:
    """Give a file, an account, or all of one row's files, to a student."""
    code, history = given.code, course.history
    sent = [a for name in course.all_released() for a in arrivals.load(course, name)]
    codes = {a.code for a in sent if code and code in (a.path, a.owner(history))}
    if len(named := {a.code: a for a in sent if a.path == code}) > 1:
        listed = (f"\n  {c}  {a.kept}  {a.claim.name}" for c, a in named.items())
        raise CourseError(f"Several files have had that path. Give a code:{''.join(listed)}")
    if not codes and not re.fullmatch(r"c[0-9a-f]{7}", code):
        raise CourseError(f"{code!r} is no file's code or path, and no student's id.")
    if not codes and code not in {arrival.code for arrival in sent}:
        print(f"No file has the code {code}. If `roster` printed it, read that list again.")
    if given.new:
        owner = _new_student(course, given.student)
    else:
        owner = (
            given.student if given.student == arrivals.NOBODY else student(course, given.student)
        )
    for each in sorted(codes or {code}):
        paths = ", ".join(a.path for a in sent if a.code == each and a.path)
        history.set("", "", OWNER + each, owner, paths)


def _new_student(course: Course, name: str) -> str:
    people, taken = roster.load(course), frozenset(parts.everyone(course))
    if people.people:
        added = people.add(names.tidy(name), taken=taken)
        roster.save(course, people)
    elif (added := names.student_id(name)) in taken:
        raise CourseError(f"There is a {added} already. Add something to the name.")
    return added


@_decision
def choose(course: Course, given: Namespace) -> None:
    who = student(course, given.student)
    record = records.load(course, given.assignment).get(who)
    own = [arrival for arrival in record.files if not arrival.problem] if record else []
    listed = "".join(f"\n  {a.version}  {a.path}" for a in own) or " none."
    listing = f"The notebooks of {who} for {given.assignment} are:{listed}"
    if not given.version:
        print(listing)
    elif chosen := [a for a in own if given.version in (a.version, a.path)]:
        course.history.set(given.assignment, who, COUNTS, chosen[-1].version, chosen[-1].path)
    else:
        raise CourseError(listing)


@_decision
def deadline(course: Course, given: Namespace) -> None:
    earlier = course.history.get(given.assignment, "", DEADLINE) or {"percent a day": 0}
    percent = earlier["percent a day"] if given.per_day is None else given.per_day
    if not 0 <= percent <= 100:
        raise CourseError("--per-day is a percentage, from 0 to 100.")
    rule = {"due": dates.read(given.time), "percent a day": percent}
    course.history.set(given.assignment, "", DEADLINE, rule)


@_decision
def extend(course: Course, given: Namespace) -> None:
    name, due = given.assignment, dates.read(given.time)
    if not (rule := course.history.get(name, "", DEADLINE)):
        raise CourseError(f"{name} has no deadline to extend. Set one with `deadline`.")
    if due < rule["due"]:
        raise CourseError(f"That is before the deadline, {dates.show(rule['due'])}.")
    course.history.set(name, student(course, given.student), EXTENSION, due, given.reason)


@_decision
def sent(course: Course, given: Namespace) -> None:
    """With no students named, date all the work whose time nothing else gives."""
    name, time, marks = given.assignment, dates.read(given.time), Marks(course, given.assignment)
    chosen = [student(course, text) for text in given.students]
    chosen = chosen or list(filter(Calendar(marks).is_undated, marks.records))
    notebooks = {
        s: marks.records[s].current or None if s in marks.records else None for s in chosen
    }
    without = [who for who, notebook in notebooks.items() if not notebook]
    if without and name not in course.history.items_by_hand():
        raise CourseError(
            f"{without[0]} has no notebook in {name}. Run `grade` first, or name the partner who "
            "sent it."
        )
    course.history.set_all(
        {(name, who, SENT): {"time": time, "notebook": own} for who, own in notebooks.items()}
    )


@_decision
def pair(course: Course, given: Namespace) -> None:
    team = list(dict.fromkeys(student(course, text) for text in given.students))
    if len(team) < 2:
        raise CourseError("A pair needs two different students.")
    teams = course.history.get(given.assignment, "", TEAM) or []
    teams = [other for other in teams if set(other) != set(team)]
    if taken := [who for who in team if any(who in other for other in teams)]:
        raise CourseError(f"{taken[0]} has a partner in {given.assignment}. `unpair` them first.")
    course.history.set(given.assignment, "", TEAM, [*teams, team])


@_decision
def unpair(course: Course, given: Namespace) -> None:
    who, teams = student(course, given.student), course.history.get(given.assignment, "", TEAM)
    others = [team for team in teams or [] if who not in team]
    course.history.set(given.assignment, "", TEAM, others or None)


@_decision
def adjust(course: Course, given: Namespace) -> None:
    if not given.reason.strip():
        raise CourseError("An adjustment needs its reason.")
    who, value = student(course, given.student), {"points": given.points, "reason": given.reason}
    result = results.work_out(Marks(course, given.assignment))[who]
    is_withdrawn = not given.points and result.scores.out_of  # with no work, 0 is the mark
    course.history.set(given.assignment, who, ADJUSTMENT, None if is_withdrawn else value)


@_decision
def add(course: Course, given: Namespace) -> None:
    from tools.course.assignments import source  # slow to load

    name, out_of = given.assignment, given.points
    if not source.NAME.fullmatch(name) or name in [
        *source.available(course.root),
        *course.all_released(),
    ]:
        raise CourseError("Choose a new name, of at most 24 small letters, digits and hyphens.")
    marks = Marks(course, name)
    if out_of <= 0 or any((marks.points(s, parts.WHOLE) or 0) > out_of for s in marks.parts):
        raise CourseError("The maximum must be positive, and no less than any mark given.")
    course.history.set(name, "", BY_HAND, out_of)


@_decision
def undo(course: Course, given: Namespace) -> None:
    key, value = course.history.before(given.number)
    if key[2] == RUN:
        raise CourseError("That is what the checks gave. Overrule it in the sheet, or grade again.")
    course.history.set(*key, value, f"undoes {given.number}")


@_decision
def resolve(course: Course, given: Namespace) -> None:
    sheets.synchronise(Marks(course, given.assignment), given.keep)
