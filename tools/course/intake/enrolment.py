"""Merge a class list into the roster, keeping the ids and marks of students already known."""

from collections import Counter

from tools.course import CourseError
from tools.course.intake import arrivals
from tools.course.people import names, roster, worksheets
from tools.course.people.class_lists import ClassList, Entry
from tools.course.people.roster import Person, Roster
from tools.course.store.folder import Course
from tools.course.store.history import OWNER, History


def enrol(course: Course, listed: ClassList) -> list[str]:
    """Add and link the list's students. Return the rows that the lecturer must settle."""
    entries = [entry for entry in listed.entries if entry.name or roster.personal(entry.keys)]
    if not entries:
        raise CourseError("This list is anonymous, so it is no roster. `handback` can use it.")
    _refuse_repeats(entries)
    people, history, doubts = roster.load(course), course.history, []
    earlier = _known_from_their_work(course, people)
    sure = {entry: _sure_of(entry, people, history) for entry in entries}
    claimed = set().union(*sure.values())
    perhaps = {e: sure[e] or people.perhaps(e) - claimed for e in entries}
    suitors = Counter(student for found in perhaps.values() for student in found)
    for entry, found in perhaps.items():
        if len(found) > 1 or any(suitors[student] > 1 for student in found):
            doubts.append(
                f"{entry.name} ({', '.join(entry.keys) or 'no id'}) may be "
                f"{' or '.join(sorted(found))}: settle {_code(entry)} STUDENT"
            )
            continue
        student = min(found) if found else _newcomer(entry, entries, people, earlier)
        people.people.setdefault(student, Person(entry.name))
        people.give(student, entry.keys)
    roster.save(course, people)
    worksheets.record(history, listed)
    return doubts


def _code(entry: Entry) -> str:
    return arrivals.code_of(entry.account or " ".join([entry.name, *entry.keys]))


def _sure_of(entry: Entry, people: Roster, history: History) -> set[str]:
    """What was settled stands, unless the list brings news: ids that are another student's."""
    settled = {history.get("", "", OWNER + _code(entry))} - {None, arrivals.NOBODY}
    listed = people.sure_of(entry)
    if settled and (settled <= listed or listed == people.holding(entry.account)):
        return settled
    return settled | listed


def _refuse_repeats(entries: list[Entry]) -> None:
    marks = Counter(key for e in entries for key in e.keys or [f"name:{names.student_id(e.name)}"])
    if repeated := [key for key, count in marks.items() if count > 1]:
        kind, _, value = repeated[0].partition(":")
        raise CourseError(
            f"Two rows have the {kind} {value}. Remove one, or give each an id of its own."
        )


def _known_from_their_work(course: Course, people: Roster) -> Roster:
    """Gather the students who were graded before a roster listed them."""
    earlier, known = Roster(), arrivals.names(course)
    for assignment in course.all_released():
        for arrival in arrivals.load(course, assignment):
            if (student := arrival.matched) in known and student not in people.people:
                person = earlier.people.setdefault(student, Person(known[student]))
                person.name = arrival.claim.name or person.name
                if arrival.claim.platform in ("moodle", "canvas"):
                    person.keys.append(arrival.claim.key)
    return earlier


def _newcomer(entry: Entry, entries: list[Entry], people: Roster, earlier: Roster) -> str:
    has_namesake = sum(names.same(entry.name, other.name) for other in entries) > 1
    found = earlier.holding(entry.account)
    if not found and not has_namesake:
        found = earlier.perhaps(entry) | {
            student for student, p in earlier.people.items() if _named_by_id(p, entry)
        }
    if len(found := found - set(people.people)) == 1:
        return found.pop()
    ids = roster.personal(entry.keys) or [entry.account.partition(":")[2]]
    own = ids[0].partition("@")[0]
    return people.add(entry.name or own, own * has_namesake, frozenset(earlier.people))


def _named_by_id(person: Person, entry: Entry) -> bool:
    """Blackboard's files, and some people's, carry a login or a number and no name."""
    return any(names.same(person.name, value) for value in roster.personal(entry.keys))
