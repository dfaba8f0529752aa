"""Find what a person has changed in a marks sheet. An edit counts if it knew the latest mark."""

import re

from tools.course import CourseError
from tools.course.marks.given import Key, Mark, Marks, tidy_comment
from tools.course.store import tables

Row = dict[str, str]

COLUMNS = ["student", "name", "part", "points", "out of", "comment", "review", "answer"]
COLUMNS += ["version", "revision"]


def key_of(row: Row) -> Key:
    return row["student"].strip().lower(), row["part"].strip().lower()


def has_work(student: str, given: Marks) -> bool:
    return student in given.parts or (
        student in given.records and bool(given.records[student].current)
    )


def find(table: tables.Table, given: Marks) -> tuple[dict[Key, Mark], dict[Key, Mark]]:
    """Sort the rows that differ from the record into edits, and conflicts with later marks."""
    rows = _by_key(table.rows, given)
    edits: dict[Key, Mark] = {}
    conflicts: dict[Key, Mark] = {}
    newest = max((n for n in map(_revision, rows.values()) if n is not None), default=0)
    for key, row in rows.items():
        recorded, changes, part = given.get(*key), given.changes(*key), given.parts[key[0]][key[1]]
        revision = newest if (own := _revision(row)) is None else own
        is_informed = not changes or changes[-1].number <= revision
        where = f"{key[0]}, part {key[1]}"
        try:
            points = given.read_points(*key, row["points"])
        except CourseError as error:
            raise CourseError(f"{where}: {error}") from None
        comment = _comment(row, recorded.comment, table.is_unicode, where)
        if not is_informed:  # then an empty cell only means that the sheet has not heard
            points = recorded.points if points is None else points
            comment = comment or recorded.comment
        # An added row may have been typed over a copy of another, with its version.
        is_added = not (part.needs_a_person or changes)
        mark = Mark(points, comment, (not is_added and row.get("version")) or part.version)
        has_looked = is_informed and not row.get("review", "unread").strip()
        if mark.said != recorded.said:
            (edits if is_informed else conflicts)[key] = mark
        elif has_looked and given.is_outdated(*key) and mark.version != recorded.version:
            edits[key] = mark
    return edits | _deleted_overrides(rows, given), conflicts


def _comment(row: Row, recorded: str, is_unicode: bool, where: str) -> str:
    """Excel's plain CSV changes the letters that its code page lacks, which is no edit."""
    comment = tidy_comment(row.get("comment", recorded))
    is_the_same = len(comment) == len(recorded) and all(
        old == new or not (is_unicode or old.isascii())
        for old, new in zip(recorded, comment, strict=True)
    )
    for column in (column for column in row if column not in COLUMNS):
        tables.require_legible(row[column], is_unicode, where)
    if is_the_same:
        return recorded
    tables.require_legible(comment, is_unicode, where)
    if not is_unicode and re.search(r"[^\x00-\x7f]|(?<![\w)])\?|\?\w", comment):
        print(f"The sheet is not Unicode, so check how this was read. {where}: {comment!r}")
    return comment


def _by_key(rows: list[Row], given: Marks) -> dict[Key, Row]:
    if rows and (missing := {"student", "part", "points"} - set(rows[0])):
        raise CourseError(f"it has lost the column {', '.join(sorted(missing))}.")
    found = {}
    for row in rows:
        student, part = key = key_of(row)
        if key in found:
            raise CourseError(f"{student}, part {part}: it has two rows.")
        if part in given.parts.get(student, {}):
            found[key] = row
        elif not _is_set_aside(row, given):
            raise CourseError(
                f"{student}, part {part}: no such student and part have been graded. "
                "Correct the row, or delete it."
            )
    return found


def _is_set_aside(row: Row, given: Marks) -> bool:
    """A row of ours outlives its work while that awaits grading, or once it is another's."""
    student, part = key_of(row)
    known = {"", *(Mark(**change.value or {}).typed for change in given.changes(student, part))}
    loses_nothing = has_work(student, given) or row["points"].strip().replace(",", ".") in known
    return bool(row.get("version")) and student not in given.parts and loses_nothing


def _revision(row: Row) -> int | None:
    match = re.fullmatch(r"r(\d+)", row.get("revision", "").strip().lower())
    return int(match[1]) if match else None


def _deleted_overrides(rows: dict[Key, Row], given: Marks) -> dict[Key, Mark]:
    """A missing row withdraws an override, unless the sheet is older or only part of the whole."""
    newest = max((_revision(row) or 0 for row in rows.values()), default=given.revision)
    withdrawn = {}
    for student, own in given.parts.items():
        is_whole = all((student, name) in rows for name, part in own.items() if part.is_written)
        for key in ((student, name) for name, part in own.items() if not part.needs_a_person):
            if key in rows or given.get(*key).points is None or not is_whole:
                continue
            if (number := given.changes(*key)[-1].number) <= newest:
                withdrawn[key] = Mark()
            else:
                print(f"The sheet is older than {student}'s override of {key[1]}, which stays.")
                print(f"`undo {number}` withdraws it.")
    return withdrawn
