"""Fill in the sheet that a platform gave the lecturer, and zip the feedback as it expects."""

import csv
import io
import re
import zipfile
from collections import Counter
from pathlib import Path

import nbformat

from tools import files
from tools.course import CourseError
from tools.course.commands import update
from tools.course.intake import arrivals, enrolment
from tools.course.intake.arrivals import Arrival
from tools.course.marks import parts, results
from tools.course.marks.given import Marks
from tools.course.marks.results import Result
from tools.course.pages import feedback
from tools.course.people import class_lists, names, roster
from tools.course.people.class_lists import ClassList, Entry
from tools.course.store import tables
from tools.course.store.folder import Course
from tools.course.store.history import History


def hand_back(course: Course, assignment: str, path: Path, column: str, scale: bool) -> list[str]:
    """Write into `handback/NAME/`. Return what the lecturer should know."""
    listed, folder = class_lists.read(path), course.root / "handback" / assignment
    if path.resolve().is_relative_to(folder):
        raise CourseError(f"{folder} is rewritten. Give the sheet as you downloaded it.")
    index = _column(listed, assignment, column)
    _refuse_anothers_sheet(course, assignment, listed, path)
    is_named = any(entry.name for entry in listed.entries)
    before = roster.load(course).people
    report = enrolment.enrol(course, listed) if is_named and before else []
    report += [f"{s} has joined the roster." for s in roster.load(course).people if s not in before]
    enrolment.note_times(course, listed)
    given = Marks(course, assignment)
    setting = given.history.get(assignment, "", feedback.SETTING) or {}
    update.write_feedback(course, assignment, setting.get("hidden checks", False))
    given = Marks(course, assignment)
    outcome, sent = results.work_out(given), arrivals.load(course, assignment)
    students, doubts = _students(given, listed, sent)
    report += doubts
    out_of = max((r.out_of for r in outcome.values()), default=0) or _out_of(course, assignment)
    cells, pages, n_filled = [list(row) for row in listed.grid.cells], {}, 0
    for entry, student in students.items():
        result = outcome[student]
        if result.total is None or result.needs_review:
            why = result.waits or (result.notes if result.needs_review else [result.status])
            report.append(f"{student} is left as it was: {'; '.join(why)}.")
            continue
        cells[entry.row] += [""] * (index + 1 - len(cells[entry.row]))
        cells[entry.row][index] = _grade(
            result.total, out_of, _maximum(listed, entry, index), scale
        )
        n_filled += 1
        if result.total > out_of:
            report.append(f"{student} has more than the maximum, which Moodle refuses.")
        if listed.platform:
            own = [a for a in sent if a.owner(given.history) == student]
            if page := _returned_file(given, listed.platform, entry, result, own):
                pages[page[0]] = page[1]
            else:
                report.append(f"Canvas has no file from {student} to attach their feedback to.")
    report += [
        f"{student} has a mark, but no row of this sheet is surely theirs."
        for student, result in outcome.items()
        if result.total is not None and student not in students.values()
    ]
    _write(folder, path, listed, cells, pages | _anonymous_files(given, outcome, sent))
    # Moodle skips a mark whose grade was touched since the download, as feedback touches it.
    uploads = sorted(folder.iterdir(), key=lambda file: file.suffix)
    return [
        *report,
        f"Marks filled in: {n_filled}",
        "Upload " + "\nand then ".join(map(str, uploads)),
    ]


def _refuse_anothers_sheet(course: Course, assignment: str, listed: ClassList, path: Path) -> None:
    people, rows = roster.load(course), {entry.account for entry in listed.entries}
    named = [entry for entry in listed.entries if entry.name]
    if (
        named
        and people.people
        and not any(people.sure_of(e) | people.called(e.name) for e in named)
    ):
        raise CourseError(f"Nobody in {path} is on the roster. Is it another class's sheet?")
    if listed.platform != "moodle" or "group" in map(
        tables.heading, listed.grid.cells[listed.grid.top]
    ):
        return
    # Participants' numbers belong to one assignment. A folder that was settled may be a group's.
    accounts = {
        name: {
            a.claim.key
            for a in arrivals.load(course, name)
            if a.claim.platform == "moodle" and a.matched
        }
        for name in course.all_released()
    }
    own = accounts.get(assignment, set())
    if not own & rows and (own or any(keys & rows for keys in accounts.values())):
        raise CourseError(f"{path} does not list {assignment}'s participants. Is it another's?")


def _out_of(course: Course, assignment: str) -> float:
    """Give the maximum when no notebook has been graded."""
    if by_hand := parts.items_by_hand(History(course)).get(assignment):
        return by_hand
    cells = nbformat.read(course.master(assignment), as_version=4).cells
    return float(sum(cell.metadata.nbgrader.get("points", 0) for cell in cells))


def _column(listed: ClassList, assignment: str, wanted: str) -> int:
    headings = listed.grid.cells[listed.grid.top]
    sought = wanted or ("Grade" if listed.platform == "moodle" else assignment)
    # Canvas adds the assignment's number to its title, and Brightspace and Blackboard more.
    titles = [re.sub(r"\s*(\(\d+\)|\[.*|Points Grade.*)$", "", text.strip()) for text in headings]
    for choices in (headings, titles):
        found = [i for i, text in enumerate(choices) if _squeezed(text) == _squeezed(sought)]
        if len(found) == 1:
            return found[0]
    raise CourseError(f"Say which column takes the marks, with --column. They are: {headings}")


def _squeezed(text: str) -> str:
    return "".join(names.words(text))


def _students(
    given: Marks, listed: ClassList, sent: list[Arrival]
) -> tuple[dict[Entry, str], list[str]]:
    """Match rows by account and id, which must agree. Return the doubtful rows too."""
    people, found = roster.load(given.course), {}
    if not listed.platform and not people.people:
        raise CourseError("Read this sheet with `roster` first, so that its rows can be matched.")
    others = [a for name in given.course.all_released() for a in arrivals.load(given.course, name)]
    for entry in listed.entries:
        own = [a for a in sent if entry.account and a.claim.key == entry.account]
        if not own and listed.platform == "canvas":
            own = [a for a in others if a.claim.key == entry.account]
        if listed.platform == "moodle" and entry.name:  # a group's number may be a participant's
            own = [a for a in own if a.claim.is_anonymous or names.holds(a.claim.name, entry.name)]
        matches = {a.owner(given.history) for a in own} - {"", arrivals.NOBODY}
        matches |= people.sure_of(entry)
        found[entry] = matches or (set() if entry.keys else people.called(entry.name))
    counts = Counter(student for matches in found.values() for student in matches)
    doubts = [
        f"Row {entry.row + 1} is left as it was: it may be {' or '.join(sorted(matches))}."
        for entry, matches in found.items()
        if len(matches) > 1
    ]
    return {e: min(m) for e, m in found.items() if len(m) == 1 == counts[min(m)]}, doubts


def _maximum(listed: ClassList, entry: Entry, index: int) -> str:
    cells = listed.grid.cells
    if listed.platform == "moodle":
        return "".join(cells[entry.row][index + 1 : index + 2]).strip()
    rows = [row for row in cells if row and tables.heading(row[0]) == "points possible"]
    stated = re.findall(r"(?:MaxPoints:|Total Pts: ?)([\d.]+)", cells[listed.grid.top][index])
    return "".join(rows[0][index : index + 1] if rows else stated[:1]).strip()


def _grade(total: float, out_of: float, maximum: str, scale: bool) -> str:
    """Write the mark on the platform's scale, with its decimal sign."""
    if re.fullmatch(r"\d+([.,]\d+)?", maximum):
        theirs = float(maximum.replace(",", "."))
        if theirs != out_of and not scale:
            raise CourseError(
                f"The platform marks this out of {theirs:g}, and the course out of "
                f"{out_of:g}. Change its maximum, or add --scale."
            )
        total *= theirs / out_of
    elif scale:
        raise CourseError("This sheet states no maximum to scale to.")
    return f"{round(total, 2):g}".replace(".", "," if "," in maximum else ".")


def _returned_file(
    given: Marks, platform: str, entry: Entry, result: Result, own: list[Arrival]
) -> tuple[str, bytes] | None:
    page = feedback.compose(given, entry.name or "you", result)
    if platform == "moodle":
        # Moodle splits the folder's name at underscores, and reads only the number.
        name = " ".join(re.findall(r"[^\W_]+", entry.name)) or "Participant"
        folder = f"{name}_{entry.account.partition(':')[2]}_assignsubmission_file_"
        return f"{folder}/{given.assignment}-feedback.html", page.page()
    return _for_canvas(page, [a for a in own if a.claim.key == entry.account])


def _for_canvas(page: feedback.Feedback, own: list[Arrival]) -> tuple[str, bytes] | None:
    """Canvas takes feedback only for a file of the latest attempt, and keeps that file's name."""
    if not (notebooks := [a for a in own if a.claim.order.strip("0") and not a.problem]):
        return None
    name = max(notebooks, key=lambda arrival: arrival.claim.order).claim.part
    if name.lower().endswith(".zip"):
        return name, _zipped({"feedback.html": page.page()})
    return name, page.notebook()


def _anonymous_files(
    given: Marks, outcome: dict[str, Result], sent: list[Arrival]
) -> dict[str, bytes]:
    """No row of Canvas's sheet matches anonymous work, but its feedback can still go back."""
    found = []
    for student, result in outcome.items():
        own = [a for a in sent if a.claim.platform == "canvas" and a.claim.is_anonymous]
        own = [a for a in own if a.owner(given.history) == student]
        if own and result.total is not None and result.scores.out_of and not result.needs_review:
            found.append(_for_canvas(feedback.compose(given, "you", result), own))
    return dict(filter(None, found))


def _write(
    folder: Path, path: Path, listed: ClassList, cells: list[list[str]], pages: dict[str, bytes]
) -> None:
    """Both platforms want UTF-8 with the headings first. Older Moodles read only commas."""
    text, is_canvas = io.StringIO(), listed.platform == "canvas"
    usable = {"moodle": ",", "canvas": ",;"}.get(listed.platform, listed.grid.separator)
    separator = listed.grid.separator if listed.grid.separator in usable else ","
    rows = [row for row in cells[listed.grid.top :] if any(row) or is_canvas]
    csv.writer(text, delimiter=separator).writerows(rows)
    for earlier in folder.glob("*"):
        earlier.unlink()
    has_mark = path.read_bytes().startswith(b"\xef\xbb\xbf")
    content = text.getvalue().encode("utf-8-sig" if has_mark else "utf-8")
    files.replace(folder / f"{path.stem}.csv", content)
    if pages:
        files.replace(folder / "feedback.zip", _zipped(pages))


def _zipped(members: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()
