"""Keep each upload, file it under its student, and choose the notebook that counts."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools import files
from tools.course.intake import arrivals, claims, inbox, records, repair
from tools.course.intake.arrivals import NOBODY, Arrival
from tools.course.intake.matching import Matcher, Unknown
from tools.course.intake.records import COUNTS, Record, Status
from tools.course.marks import transfer
from tools.course.people import roster
from tools.course.store import dates
from tools.course.store.folder import Course
from tools.course.store.history import History


def receive(course: Course, assignment: str, paths: list[Path]) -> list[tuple[str, str]]:
    """Keep whatever is new. Return each file that is not the one graded, with the reason."""
    kept = arrivals.load(course, assignment)
    places = {(arrival.path, arrival.version): index for index, arrival in enumerate(kept)}
    given = set()
    for arrival, content in _examine(course, assignment, inbox.read(paths)):
        given.add(identity := (arrival.path, arrival.version))
        if identity not in places:
            files.replace(course.root / arrival.kept, content)
            places[identity] = len(kept)
            kept.append(arrival)
        elif not (known_as := kept[places[identity]]).received:  # from a folder without an index
            known_as.claim, known_as.modified = arrival.claim, arrival.modified
    arrivals.save(course, assignment, kept)
    unsettled = file_everything(course, assignment)
    history, known, left = History(course), records.load(course, assignment), []
    for arrival in arrivals.load(course, assignment):
        record = known.get(owner := arrival.owner(history))
        if (arrival.path, arrival.version) not in given or owner == NOBODY:
            continue
        if arrival.problem:
            left.append((arrival.path, arrival.problem))
        elif record and arrival.version != record.current:
            swap = f"`choose {assignment} {owner} {arrival.version}` swaps them"
            left.append((arrival.path, f"{record.file} counts for {record.name} instead; {swap}"))
    return sorted(left + unsettled)


def file_everything(course: Course, assignment: str) -> list[tuple[str, str]]:
    """Bring the records up to date with the roster and the decisions. Return the doubtful files."""
    history, kept = History(course), arrivals.load(course, assignment)
    others = [name for name in course.all_released() if name != assignment]
    people = roster.load(course)
    elsewhere = [arrival for name in others for arrival in arrivals.load(course, name)]
    matcher = Matcher(people, kept, elsewhere)
    known, unsettled, owned = records.load(course, assignment), [], defaultdict(list)
    called = {student: person.name for student, person in people.people.items()}
    for arrival in kept:
        if people.holding(arrival.claim.key) - {arrival.matched}:
            arrival.matched = ""  # a name was all we had, and now a list gives the account
        if not arrival.owner(history):
            try:
                arrival.matched, name = matcher.match(arrival.claim)
                called.setdefault(arrival.matched, name)
            except Unknown as doubt:
                if not arrival.problem or arrival.claim.name:
                    unsettled.append((arrival.path, f"{doubt}; `settle {arrival.code} STUDENT`"))
        if (owner := arrival.owner(history)) not in ("", NOBODY):
            owned[owner].append(arrival)
    for student in sorted({*known, *owned}):
        record = known.get(student) or Record(student, called.get(student, student))
        if student in people.people:
            record.name = called[student]
        _choose(history, assignment, record, owned[student])
        _store(course, assignment, record, owned[student])
    remaining = {"", NOBODY, *people.people, *(a.owner(history) for a in kept + elsewhere)}
    for arrival in kept:
        former, arrival.filed = arrival.filed, arrival.owner(history)
        if former not in remaining and arrival.filed in owned:
            transfer.move_decisions(history, former, arrival.filed)
    if kept:
        arrivals.save(course, assignment, kept)
    return unsettled


def _examine(
    course: Course, assignment: str, uploads: list[inbox.Upload]
) -> list[tuple[Arrival, bytes]]:
    released = nbformat.read(course.released(assignment), as_version=4)
    indexes = {u.parts[:-1]: u.content for u in uploads if u.parts[-1] == claims.GRADESCOPE_INDEX}
    named: dict[claims.Parts, inbox.Upload] = {}
    for upload in (upload for upload in uploads if upload.parts[-1] != claims.GRADESCOPE_INDEX):
        while upload.parts in named:  # the same name in two of the paths given
            upload = replace(upload, parts=("copy", *upload.parts))
        named[upload.parts] = upload
    verdicts = {parts: _verdict(upload, released) for parts, upload in named.items()}
    said = claims.read(
        {parts: typed for parts, (typed, *_) in verdicts.items()}, assignment, indexes
    )
    found, now = [], dates.now()
    for parts, upload in named.items():
        version, (_, problem, is_blank) = records.digest(upload.content), verdicts[parts]
        suffix = "".join(re.findall(r"\.[A-Za-z0-9]{1,8}$", parts[-1]))
        kept = f"received/{assignment}/_files/{version}{suffix}"
        arrival = Arrival(upload.path, version, kept, said[parts], problem, is_blank)
        arrival.modified, arrival.received = upload.modified, now
        found.append((arrival, upload.content))
    return found


def _verdict(upload: inbox.Upload, released: NotebookNode) -> tuple[str | None, str, bool]:
    """Return the typed name, the problem, and whether the notebook is blank."""
    # A stray data.csv or plot.png names nobody, and does not make its folder a shared one.
    name = "" if re.search(r"(?i)\.ipynb|\.zip$", upload.parts[-1]) else None
    if upload.problem:
        return name, upload.problem, False
    try:
        cells = repair.parse(upload.content)
        name = repair.typed_name(cells)
        return name, "", repair.repair(cells, released).is_blank
    except repair.Unusable as reason:
        return name, str(reason), False


def _choose(history: History, assignment: str, record: Record, own: list[Arrival]) -> None:
    """Let the best of the new notebooks count, unless it is blank or shows itself the older."""
    key = assignment, record.student, COUNTS
    if record.current and not history.of(*key):
        history.set(*key, record.current, record.file)
    usable = [arrival for arrival in own if not arrival.problem]
    seen = {arrival.version: arrival for arrival in usable if arrival.filed == record.student}
    current = seen.get(history.get(*key))
    new = [a for a in usable if a.filed != record.student]
    new = [a for a in new if a.version not in seen or a.claim.order]
    if current is None:  # none has counted yet, or it has been settled as somebody else's
        new = usable
    best = max(new, key=Arrival.rank, default=None)
    if best and (current is None or _supersedes(best, current)):
        history.set(*key, best.version, best.path)
    elif current is None:
        history.set(*key, None)
    record.current = history.get(*key) or ""


def _supersedes(new: Arrival, current: Arrival) -> bool:
    if new.is_blank:
        return False
    if new.claim.order and current.claim.order and new.claim.platform == current.claim.platform:
        return new.claim.order >= current.claim.order
    return current.is_blank or new.modified >= current.modified


def _store(course: Course, assignment: str, record: Record, own: list[Arrival]) -> None:
    for arrival in (arrival for arrival in own if not arrival.problem):
        if arrival.version not in record.versions:
            path = records.kept(course, assignment, record.student, arrival.version)
            files.replace(path, (course.root / arrival.kept).read_bytes())
            record.versions.append(arrival.version)
    with suppress(StopIteration):
        counted = next(a for a in own if a.version == record.current and a.path)
        record.file, record.account = counted.path, counted.claim.account
    if not record.current:
        record.status, record.graded = Status.NOT_GRADED, ""
        problems = (f"{a.path}: {a.problem}".removeprefix(": ") for a in own if a.problem)
        record.notes = list(dict.fromkeys(problems))
    records.save(course, assignment, record)
