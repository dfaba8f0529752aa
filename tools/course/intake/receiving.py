"""Keep each upload, and say which files do not count."""

import re
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools import files
from tools.course.intake import arrivals, claims, filing, inbox, records, repair
from tools.course.intake.arrivals import Arrival
from tools.course.store import dates
from tools.course.store.folder import Course


def receive(course: Course, assignment: str, paths: list[Path]) -> list[tuple[str, str]]:
    """Keep whatever is new. Return each file that is not the one graded, with the reason."""
    kept = arrivals.load(course, assignment)
    known = {(arrival.path, arrival.version): arrival for arrival in kept}
    given = {(a.path, a.version): a for a in _examine(course, assignment, paths)}
    for identity, arrival in given.items():
        if identity not in known:
            kept.append(arrival)
        elif not known[identity].received:  # only its path was known
            known[identity].claim, known[identity].modified = arrival.claim, arrival.modified
    arrivals.save(course, assignment, kept)
    left = filing.file_everything(course, assignment)
    listed = {path for path, _ in left}
    strays = (a for a in arrivals.load(course, assignment) if not a.owner(course.history))
    left += [
        (a.path, a.problem) for a in strays if a.path not in listed and (a.path, a.version) in given
    ]
    for student, record in records.load(course, assignment).items():
        for arrival in (a for a in record.files if (a.path, a.version) in given):
            if arrival.problem:
                left.append((arrival.path, arrival.problem))
            elif arrival.version != record.current and record.counted:
                swap = f"`choose {assignment} {student} {arrival.version}` swaps them"
                reason = f"{record.counted.path} counts for {student} instead; {swap}"
                left.append((arrival.path, reason))
    return sorted(left)


def _examine(course: Course, assignment: str, paths: list[Path]) -> list[Arrival]:
    released = nbformat.read(course.released(assignment), as_version=4)
    found: dict[claims.Parts, Arrival] = {}
    typed, indexes, now = {}, {}, dates.now()
    for upload in inbox.read(paths):
        if upload.parts[-1] == claims.GRADESCOPE_INDEX:
            indexes[upload.parts[:-1]] = upload.content
            continue
        while upload.parts in found:  # the same name in two of the paths given
            upload = replace(upload, parts=("copy", *upload.parts))
        version = records.digest(upload.content)
        suffix = "".join(re.findall(r"\.[A-Za-z0-9]{1,8}$", upload.parts[-1]))
        kept = f"received/{assignment}/_files/{version}{suffix}"
        files.replace(course.root / kept, upload.content)
        typed[upload.parts], problem, is_blank = _verdict(upload, released)
        found[upload.parts] = Arrival(
            upload.path, version, kept, claims.Claim(), problem, is_blank, upload.modified, now
        )
    for parts, claim in claims.read(typed, assignment, indexes).items():
        found[parts].claim = claim
    return list(found.values())


def _verdict(upload: inbox.Upload, released: NotebookNode) -> tuple[str | None, str, bool]:
    """Return the typed name, the problem, and whether the notebook is blank."""
    # A stray data.csv or plot.png names nobody, and does not make its folder a shared one.
    name = "" if re.search(r"(?i)\.ipynb|\.zip$", upload.parts[-1]) else None
    if upload.problem:
        return None if upload.is_opened else name, upload.problem, False
    try:
        with repair.at_its_own_risk():
            cells = repair.parse(upload.content)
            name = repair.typed_name(cells)
            return name, "", repair.repair(cells, released).is_blank
    except repair.Unusable as reason:
        return name, str(reason), False
