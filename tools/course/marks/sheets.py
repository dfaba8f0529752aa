"""The sheet in which a person enters marks. An edit counts only if it knew the latest mark."""

import re

from tools.course import CourseError
from tools.course.intake.records import COUNTS
from tools.course.marks import given as marks
from tools.course.marks import parts
from tools.course.marks.given import Mark, Marks
from tools.course.store import tables
from tools.course.store.folder import Course

Row = dict[str, str]
Key = tuple[str, str]

COLUMNS = ["student", "name", "part", "points", "out of", "comment", "review", "answer"]
COLUMNS += ["version", "revision"]
_CHANGED = "answer changed since it was marked"
_LONGEST_ANSWER = 30_000  # Excel's cells hold little more


def synchronise(course: Course, assignment: str, keep: str = "") -> Marks:
    """Record the sheet's edits, and bring it up to date. In a conflict, `keep` one side or stop."""
    path, given = marks.sheet(course, assignment), Marks(course, assignment)
    table = tables.read_table(path, COLUMNS) if path.exists() else tables.Table([])
    try:
        rows = _by_key(table.rows, given)
        seen = {key: "old" if r.get("review") else r.get("version", "") for key, r in rows.items()}
        adopted = given.adopt(seen)
        edits, conflicts = _edits(rows, given, adopted)
    except CourseError as error:
        raise CourseError(f"{path}: {error}") from None
    if conflicts and not keep:
        raise CourseError(_conflict_message(given, conflicts))
    if path.exists():
        edits |= _deleted_overrides(rows, given, adopted)
    for key, mark in edits.items():
        if mark.points is None and given.get(*key).points is not None:
            print(f"Withdrawn: {key[0]}'s {given.get(*key)} for {key[1]} in {assignment}.")
    given.give(edits | (conflicts if keep == "sheet" else {}), "from the sheet")
    write(given, table)
    return given


def write(given: Marks, earlier: tables.Table | None = None) -> None:
    """Write the recorded marks, keeping the sheet's order, separator and added columns."""
    path = marks.sheet(given.course, given.assignment)
    earlier = earlier or (tables.read_table(path, COLUMNS) if path.exists() else tables.Table([]))
    called, revision = parts.everyone(given.course, given.history), f"r{given.revision}"
    rows = {_key(row): dict(row) for row in earlier.rows if _has_work(_key(row)[0], given)}
    for student, own in given.parts.items():
        for name, part in own.items():
            needs_a_row = part.is_written or part.automatic is None or given.changes(student, name)
            if not needs_a_row and (student, name) not in rows:
                continue
            mark = given.get(student, name)
            rows[student, name] = rows.get((student, name), {}) | {
                "student": student,
                "name": called.get(student, student),
                "part": name,
                "points": "" if mark.points is None else f"{mark.points:g}",
                "out of": f"{part.out_of:g}",
                "comment": mark.comment,
                "review": _CHANGED * given.is_outdated(student, name),
                "answer": (part.elsewhere or part.answer)[:_LONGEST_ANSWER],
                "version": part.version,
                "revision": revision,
            }
    if (fresh := list(rows.values())) != earlier.rows:
        extra = dict.fromkeys(c for row in fresh for c in row if c not in COLUMNS)
        tables.write_table(path, [*COLUMNS, *extra], fresh, earlier.separator)


def _has_work(student: str, given: Marks) -> bool:
    return student in given.parts or bool(given.history.get(given.assignment, student, COUNTS))


def _key(row: Row) -> Key:
    return row["student"].strip().lower(), row["part"].strip().lower()


def _by_key(rows: list[Row], given: Marks) -> dict[Key, Row]:
    if rows and (missing := {"student", "part", "points"} - set(rows[0])):
        raise CourseError(f"it has lost the column {', '.join(sorted(missing))}.")
    found = {}
    for row in rows:
        student, part = key = _key(row)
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
    student, part = _key(row)
    recorded = [Mark(**change.value or {}).points for change in given.changes(student, part)]
    known = {"", *(f"{points:g}" for points in recorded if points is not None)}
    loses_nothing = _has_work(student, given) or row["points"].strip().replace(",", ".") in known
    return bool(row.get("version")) and student not in given.parts and loses_nothing


def _revision(row: Row) -> int | None:
    match = re.fullmatch(r"r(\d+)", row.get("revision", "").strip().lower())
    return int(match[1]) if match else None


def _edits(
    rows: dict[Key, Row], given: Marks, adopted: set[Key]
) -> tuple[dict[Key, Mark], dict[Key, Mark]]:
    """Sort the rows that differ from the record into edits and conflicts."""
    edits: dict[Key, Mark] = {}
    conflicts: dict[Key, Mark] = {}
    newest = max((n for n in map(_revision, rows.values()) if n is not None), default=None)
    for key, row in rows.items():
        recorded, changes, part = given.get(*key), given.changes(*key), given.parts[key[0]][key[1]]
        revision = newest if _revision(row) is None else _revision(row)
        is_informed = revision is not None and (not changes or changes[-1].number <= revision)
        points = given.read_points(*key, row["points"])
        comment = marks.tidy_comment(row.get("comment", recorded.comment))
        if comment == recorded.comment.encode("cp1252", "replace").decode("cp1252"):
            comment = recorded.comment  # Excel's plain CSV turns Greek into question marks
        if not is_informed:  # then an empty cell only means that the sheet has not heard
            points = recorded.points if points is None else points
            comment = comment or recorded.comment
        # An added row may have been typed over a copy of another, with its version.
        is_added = not (part.is_written or part.automatic is None or changes)
        mark = Mark(points, comment, (not is_added and row.get("version")) or part.version)
        if mark.said == recorded.said:
            has_looked = is_informed and row.get("review", _CHANGED).strip() == ""
            if has_looked and given.is_outdated(*key) and mark.version != recorded.version:
                edits[key] = mark
        elif is_informed:
            edits[key] = mark
        elif revision is None:
            earlier = [Mark(**change.value or {}).points for change in changes[:-1]]
            is_a_return = points != recorded.points and points in earlier and key not in adopted
            (conflicts if is_a_return else edits)[key] = mark
        else:
            conflicts[key] = mark
    return edits, conflicts


def _deleted_overrides(rows: dict[Key, Row], given: Marks, adopted: set[Key]) -> dict[Key, Mark]:
    """A missing row withdraws an override, unless the sheet is older or only part of the whole."""
    newest = max((_revision(row) or 0 for row in rows.values()), default=given.revision)
    withdrawn = {}
    for student, own in given.parts.items():
        is_whole = all((student, name) in rows for name, part in own.items() if part.is_written)
        for key in ((student, name) for name, part in own.items() if not part.is_written):
            if key in rows or key in adopted or given.get(*key).points is None or not is_whole:
                continue
            if (number := given.changes(*key)[-1].number) <= newest:
                withdrawn[key] = Mark()
            else:
                print(f"The sheet is older than {student}'s override of {key[1]}, which stays.")
                print(f"`undo {number}` withdraws it.")
    return withdrawn


def _conflict_message(given: Marks, conflicts: dict[Key, Mark]) -> str:
    lines = [
        f"  {student}, part {part}: the sheet has {mark}, but change "
        f"{given.changes(student, part)[-1].number} gave {given.get(student, part)}"
        for (student, part), mark in conflicts.items()
    ]
    name = given.assignment
    return "\n".join(
        [
            f"{marks.sheet(given.course, name)} is stale, and in conflict with later marks:",
            *lines,
            f"No mark has changed. Run `resolve FOLDER {name} recorded` to keep the later marks, "
            f"or `resolve FOLDER {name} sheet` to replace them.",
        ]
    )
