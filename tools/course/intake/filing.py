"""File each upload under its student, and choose the notebook that counts."""

from collections import Counter, defaultdict

from tools.course.intake import arrivals
from tools.course.intake.arrivals import NOBODY, Arrival
from tools.course.intake.matching import Matcher, Unknown
from tools.course.people import roster
from tools.course.store.folder import Course
from tools.course.store.history import COUNTS, MARK, RUN, TEAM, History, Key


def file_everything(course: Course, assignment: str) -> list[tuple[str, str]]:
    """Follow the roster and the decisions. Return the files that are nobody's yet, with why."""
    history, people = course.history, roster.load(course)
    kept = arrivals.load(course, assignment)
    others = [name for name in course.all_released() if name != assignment]
    elsewhere = [arrival for name in others for arrival in arrivals.load(course, name)]
    doubts = _match(history, Matcher(people, kept, elsewhere))
    owned = defaultdict(list)
    for arrival in kept:
        owned[arrival.owner(history)].append(arrival)
    for student in sorted({*owned, *(arrival.filed for arrival in kept)} - {"", NOBODY}):
        _choose(history, assignment, student, owned[student])
    remaining = {"", NOBODY, *people.people, *(a.owner(history) for a in kept + elsewhere)}
    for arrival in kept:
        former, arrival.filed = arrival.filed, arrival.owner(history)
        if former not in remaining and arrival.filed not in ("", NOBODY):
            _move_decisions(history, former, arrival.filed)
            remaining.add(former)
    if kept:
        arrivals.save(course, assignment, kept)
    return doubts


def _match(history: History, matcher: Matcher) -> list[tuple[str, str]]:
    """One sender's many stray files make one doubt, and not one each."""
    doubts, strays, unknown = [], Counter[str](), {}
    for arrival in matcher.here:
        if matcher.roster.holding(arrival.claim.key) - {arrival.matched}:
            arrival.matched = ""  # a name was all we had, and now a list gives the account
        if arrival.owner(history):
            continue
        if arrival.claim not in unknown:
            try:
                arrival.matched, arrival.name = matcher.match(arrival.claim)
                continue
            except Unknown as doubt:
                unknown[arrival.claim] = str(doubt)
        reason = unknown[arrival.claim]
        strays[reason] += bool(arrival.problem)
        if not arrival.problem or (arrival.claim.name and strays[reason] <= 3):
            doubts.append((arrival.path, f"{reason}; `settle {arrival.code} STUDENT`"))
    return doubts


def _choose(history: History, assignment: str, student: str, own: list[Arrival]) -> None:
    """Let the best of the new notebooks count, unless it is blank or shows itself the older."""
    key = assignment, student, COUNTS
    usable = [arrival for arrival in own if not arrival.problem]
    seen = {arrival.version: arrival for arrival in usable if arrival.filed == student}
    current = seen.get(history.get(*key))
    new = [a for a in usable if a.filed != student and (a.version not in seen or a.claim.order)]
    if current is None:  # none has counted yet, or it has been settled as somebody else's
        new = usable
    best = max(new, key=Arrival.rank, default=None)
    if best and (current is None or _supersedes(best, current)):
        history.set(*key, best.version, best.path)
    elif current is None:
        history.set(*key, None)


def _supersedes(new: Arrival, current: Arrival) -> bool:
    if new.is_blank:
        return False
    if new.claim.order and current.claim.order and new.claim.platform == current.claim.platform:
        return new.claim.order >= current.claim.order
    return current.is_blank or new.modified >= current.modified


def _move_decisions(history: History, former: str, student: str) -> None:
    """Merge a row into another: its extensions, adjustments, partners and marks by hand."""
    by_hand, moved = history.items_by_hand(), dict[Key, object]()
    for key in dict.fromkeys(event.key for event in history.events):
        (assignment, who, what), value = key, history.get(*key)
        is_a_notebooks_mark = what.startswith(MARK) and assignment not in by_hand
        if what == TEAM and value:
            teams = ([student if s == former else s for s in team] for team in value)
            moved[key] = [list(dict.fromkeys(team)) for team in teams]
        elif who != former or value is None or is_a_notebooks_mark or what in (COUNTS, RUN):
            continue
        elif history.get(assignment, student, what) in (None, value):
            moved |= {(assignment, student, what): value, key: None}
        else:
            print(f"{student} keeps their own, and not:\n{history.of(*key)[-1]}")
    history.set_all(moved, f"{former} is {student}")
