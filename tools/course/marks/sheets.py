"""The sheet in which a person may enter marks. It is read into the history, and written from it."""

from pathlib import Path

from tools import files
from tools.course import CourseError
from tools.course.intake import records
from tools.course.marks import parts, results, sheet_edits
from tools.course.marks.given import Key, Mark, Marks
from tools.course.marks.sheet_edits import COLUMNS, Row
from tools.course.store import tables

_CHANGED = "answer changed since it was marked"
_LONGEST_ANSWER = 30_000  # Excel's cells hold little more


class _SavedMeanwhile(Exception):
    """A person has saved the sheet since it was read."""


def read(given: Marks, keep: str = "") -> tuple[bytes, tables.Table | None]:
    """Record the sheet's edits. In a conflict, `keep` one side or stop. Return what was read."""
    path = given.course.sheet(given.assignment)
    content = _content(path)
    if not content or _content(_seal(path)) == records.digest(content).encode():
        return content, None
    table = tables.read_table(path, COLUMNS)
    try:
        edits, conflicts = sheet_edits.find(table, given)
    except CourseError as error:
        raise CourseError(f"{path}: {error}") from None
    if conflicts and not keep:
        raise CourseError(_conflict_message(given, conflicts))
    for key, mark in edits.items():
        if mark.points is None and given.get(*key).points is not None:
            print(f"Withdrawn: {key[0]}'s {given.get(*key)} for {key[1]} in {given.assignment}.")
    given.give(edits | (conflicts if keep == "sheet" else {}), "from the sheet")
    outcome = results.work_out(given) if edits else {}
    for student in sorted({student for student, _ in edits if outcome[student].author != student}):
        print(f"{student}'s marks are recorded, but {outcome[student].author}'s work counts.")
    files.replace(_seal(path), records.digest(content).encode())
    return content, table


def synchronise(given: Marks, keep: str = "") -> None:
    """Read the sheet and bring it up to date, keeping its order, separator and added columns."""
    path = given.course.sheet(given.assignment)
    while True:
        content, table = read(given, keep)
        table = table or (tables.read_table(path, COLUMNS) if content else tables.Table([]))
        if (rows := _rows(given, table.rows)) == table.rows:
            return
        extra = dict.fromkeys(column for row in rows for column in row if column not in COLUMNS)
        fresh = tables.as_csv([*COLUMNS, *extra], rows, table.separator)
        try:
            _replace(path, content, fresh)
        except _SavedMeanwhile:
            continue
        return files.replace(_seal(path), records.digest(fresh).encode())


def _replace(path: Path, old: bytes, new: bytes) -> None:
    def last_look() -> None:
        if _content(path) != old:
            raise _SavedMeanwhile

    with files.replacing(path, last_look) as stream:
        stream.write(new)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _seal(sheet: Path) -> Path:
    """It holds the digest of a sheet with nothing unread, which may then fall behind harmlessly."""
    return sheet.with_name(f".{sheet.stem}.read")


def _rows(given: Marks, earlier: list[Row]) -> list[Row]:
    outcome, revision = results.work_out(given), f"r{given.revision}"
    rows = {sheet_edits.key_of(row): dict(row) for row in earlier}
    rows = {key: row for key, row in rows.items() if sheet_edits.has_work(key[0], given)}
    for student, own in given.parts.items():
        record, author = given.records.get(student), outcome[student].author
        answers = parts.answers(given.notebook(student), record) if record else {}
        for name, part in own.items():
            if not (part.needs_a_person or given.changes(student, name) or (student, name) in rows):
                continue
            mark, review = given.get(student, name), _CHANGED * given.is_outdated(student, name)
            rows[student, name] = rows.get((student, name), {}) | {
                "student": student,
                "name": given.called[student],
                "part": name,
                "points": mark.typed,
                "out of": f"{part.out_of:g}",
                "comment": mark.comment,
                "review": review if author == student else f"does not count: see {author}",
                "answer": answers.get(name, parts.Answer()).text[:_LONGEST_ANSWER],
                "version": part.version,
                "revision": revision,
            }
    return list(rows.values())


def _conflict_message(given: Marks, conflicts: dict[Key, Mark]) -> str:
    lines = [
        f"  {student}, part {part}: the sheet has {mark}, but change "
        f"{given.changes(student, part)[-1].number} gave {given.get(student, part)}"
        for (student, part), mark in conflicts.items()
    ]
    name = given.assignment
    return "\n".join(
        [
            f"{given.course.sheet(name)} is stale, and in conflict with later marks:",
            *lines,
            f"No mark has changed. Run `resolve FOLDER {name} recorded` to keep the later marks, "
            f"or `resolve FOLDER {name} sheet` to replace them.",
        ]
    )
