"""Record the lecturer's decisions about students and their work."""

import re

from tools.course import CourseError
from tools.course.assignments.source import NAME
from tools.course.intake import arrivals, records
from tools.course.intake.records import COUNTS
from tools.course.marks import lateness, parts, sheets
from tools.course.marks.given import PREFIX, Mark, Marks
from tools.course.marks.results import ADJUSTMENT, TEAM, work_out
from tools.course.people import names, roster
from tools.course.store import dates
from tools.course.store.folder import Course
from tools.course.store.history import History


class Decisions:
    def __init__(self, course: Course) -> None:
        self.course, self.history = course, History(course)

    def student(self, text: str) -> str:
        """Find a student by id, number, address or whole name."""
        called = parts.everyone(self.course, self.history)
        if text in called:
            return text
        found = roster.load(self.course).with_ids([text])
        found = found or {student for student, name in called.items() if names.same(text, name)}
        if len(found) > 1:
            raise CourseError(f"{text!r} may be {' or '.join(sorted(found))}. Give the id.")
        if not found:
            raise CourseError(f"There is no student {text!r}. grades.csv lists their ids.")
        return found.pop()

    def settle(self, code: str, student: str, is_new: bool) -> None:
        """Give a file, an account, or all of one row's files, to a student."""
        sent = [a for name in self.course.all_released() for a in arrivals.load(self.course, name)]
        codes = {a.code for a in sent if code and code in (a.path, a.owner(self.history))}
        if len(named := {a.code: a for a in sent if a.path == code}) > 1:
            listed = (f"\n  {c}  {a.kept}  {a.claim.name}" for c, a in named.items())
            raise CourseError(f"Several files have had that path. Give a code:{''.join(listed)}")
        if not codes and not re.fullmatch(r"c[0-9a-f]{7}", code):
            raise CourseError(f"{code!r} is no file's code or path, and no student's id.")
        if not codes and code not in {arrival.code for arrival in sent}:
            print(f"No file has the code {code}. If `roster` printed it, read that list again.")
        people = roster.load(self.course)
        if is_new and people.people:
            taken = frozenset(parts.everyone(self.course, self.history))
            student = people.add(names.tidy(student), taken=taken)
            roster.save(self.course, people)
        elif is_new:
            student = names.student_id(student)
            if student in parts.everyone(self.course, self.history):
                raise CourseError(f"There is a {student} already. Add something to the name.")
        elif student != arrivals.NOBODY:
            student = self.student(student)
        for each in sorted(codes or {code}):
            paths = ", ".join(a.path for a in sent if a.code == each and a.path)
            self.history.set("", "", f"owner of {each}", student, paths)

    def choose(self, assignment: str, student: str, version: str) -> None:
        student = self.student(student)
        sent = arrivals.load(self.course, assignment)
        own = [a for a in sent if a.owner(self.history) == student and not a.problem]
        listed = "".join(f"\n  {a.version}  {a.path}" for a in own) or " none."
        listing = f"The notebooks of {student} for {assignment} are:{listed}"
        if not version:
            print(listing)
        elif chosen := [a for a in own if version in (a.version, a.path)]:
            self.history.set(assignment, student, COUNTS, chosen[-1].version, chosen[-1].path)
        else:
            raise CourseError(listing)

    def deadline(self, assignment: str, due: str, percent: float | None) -> None:
        if percent is None:
            earlier = self.history.get(assignment, "", lateness.DEADLINE)
            percent = earlier["percent a day"] if earlier else 0
        if not 0 <= percent <= 100:
            raise CourseError("--per-day is a percentage, from 0 to 100.")
        rule = {"due": dates.read(due), "percent a day": percent}
        self.history.set(assignment, "", lateness.DEADLINE, rule)

    def extend(self, assignment: str, student: str, due: str, reason: str) -> None:
        if not (rule := self.history.get(assignment, "", lateness.DEADLINE)):
            raise CourseError(f"{assignment} has no deadline to extend. Set one with `deadline`.")
        if dates.read(due) < rule["due"]:
            raise CourseError(f"That is before the deadline, {dates.show(rule['due'])}.")
        key = assignment, self.student(student), lateness.EXTENSION
        self.history.set(*key, dates.read(due), reason)

    def sent(self, assignment: str, time: str, students: list[str]) -> None:
        """With no students named, date all the work whose time nothing else gives."""
        time, chosen = dates.read(time), [self.student(student) for student in students]
        if not chosen:
            sent, people = arrivals.load(self.course, assignment), roster.load(self.course)
            for student in records.load(self.course, assignment):
                own = [arrival for arrival in sent if arrival.owner(self.history) == student]
                known, arrival = lateness.time_sent(self.history, people, assignment, student, own)
                if arrival and not known and arrival.claim.late is None:
                    chosen.append(student)
        filed = records.load(self.course, assignment)
        notebooks = {s: filed[s].current if s in filed else None for s in chosen}
        without = [student for student, notebook in notebooks.items() if not notebook]
        if without and assignment not in parts.items_by_hand(self.history):
            raise CourseError(
                f"{without[0]} has no notebook in {assignment}. Run `grade` first, or name the "
                "partner who sent it."
            )
        for student, notebook in notebooks.items():
            value = {"time": time, "notebook": notebook}
            self.history.set(assignment, student, lateness.SENT, value)

    def pair(self, assignment: str, students: list[str]) -> None:
        team = list(dict.fromkeys(map(self.student, students)))
        if len(team) < 2:
            raise CourseError("A pair needs two different students.")
        teams = self.history.get(assignment, "", TEAM) or []
        teams = [other for other in teams if set(other) != set(team)]
        if taken := [student for student in team if any(student in other for other in teams)]:
            raise CourseError(f"{taken[0]} has a partner in {assignment}. `unpair` them first.")
        self.history.set(assignment, "", TEAM, [*teams, team])

    def unpair(self, assignment: str, student: str) -> None:
        student, teams = self.student(student), self.history.get(assignment, "", TEAM) or []
        self.history.set(assignment, "", TEAM, [t for t in teams if student not in t] or None)

    def adjust(self, assignment: str, student: str, points: float, reason: str) -> None:
        if not reason.strip():
            raise CourseError("An adjustment needs its reason.")
        student, value = self.student(student), {"points": points, "reason": reason}
        result = work_out(Marks(self.course, assignment, self.history))[student]
        is_withdrawn = not points and result.scores.out_of  # with no work, 0 is the mark
        self.history.set(assignment, student, ADJUSTMENT, None if is_withdrawn else value)

    def add(self, name: str, out_of: float) -> None:
        if not NAME.fullmatch(name) or name in self.course.assignments():
            raise CourseError("Choose a new name, of at most 24 small letters, digits and hyphens.")
        given = Marks(self.course, name, self.history)
        if out_of <= 0 or any((given.points(s, parts.WHOLE) or 0) > out_of for s in given.parts):
            raise CourseError("The maximum must be positive, and no less than any mark given.")
        self.history.set(name, "", parts.BY_HAND, out_of)

    def undo(self, number: int) -> None:
        (assignment, student, what), value = self.history.before(number)
        if what.startswith(PREFIX):
            given, part = Marks(self.course, assignment, self.history), what.removeprefix(PREFIX)
            given.give({(student, part): Mark(**value or {})}, f"undoes {number}")
            sheets.write(given)
        else:
            self.history.set(assignment, student, what, value, f"undoes {number}")
