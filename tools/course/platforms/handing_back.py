"""Read what a platform's sheet says, and then fill it in and zip the feedback."""

from collections import Counter, defaultdict
from pathlib import Path

from tools.course import CourseError
from tools.course.assignments import cells
from tools.course.intake import arrivals, enrolment
from tools.course.marks import results
from tools.course.marks.given import Marks
from tools.course.marks.results import Result
from tools.course.pages import feedback
from tools.course.people import names, roster, worksheets
from tools.course.people.class_lists import Entry
from tools.course.platforms import outbox, returned_files
from tools.course.platforms.sheet import Sheet
from tools.course.store import tables
from tools.course.store.folder import Course
from tools.course.store.history import EXCUSED, WORKSHEET


def take_in(course: Course, assignment: str, path: Path, column: str) -> tuple[Sheet, list[str]]:
    """Record the sheet's students, times, extensions and excusals. Return it, and any news."""
    if path.resolve().is_relative_to(folder := outbox.folder(course, assignment)):
        raise CourseError(f"{folder} is rewritten. Give the sheet as you downloaded it.")
    sheet, history = Sheet(path, assignment, column), course.history
    _refuse_anothers_sheet(course, assignment, sheet)
    before, is_named = roster.load(course).people, any(e.name for e in sheet.listed.entries)
    report = enrolment.enrol(course, sheet.listed) if is_named and before else []
    report += [f"{s} has joined the roster." for s in roster.load(course).people if s not in before]
    if sheet.platform == "moodle":
        worksheets.record(history, sheet.listed)
        history.set(assignment, "", WORKSHEET, worksheets.identify(sheet.listed))
    students = _students(course, assignment, sheet)[0]
    excused = {(assignment, s, EXCUSED): sheet.is_excused(e) or None for e, s in students.items()}
    history.set_all(excused, f"from {path.name}")
    return sheet, report


def hand_back(given: Marks, sheet: Sheet, scale: bool, reader: feedback.Reader) -> list[str]:
    """Write into `handback/NAME/`. Return what the lecturer should know."""
    outcome, out_of = results.work_out(given), _out_of(given)
    students, report = _students(given.course, given.assignment, sheet)
    filled, pages = {}, _anonymous_files(given, outcome, reader)
    for entry, student in students.items():
        result = outcome[student]
        if result.total is None:
            report.append(
                f"{student} is left as it was: {'; '.join(result.waits) or result.status}."
            )
            continue
        if sheet.is_locked(entry):
            report.append(
                f"{student} is left as it was: Moodle has locked or overridden the grade."
            )
            continue
        filled[entry] = sheet.convert(entry, result.total, out_of, scale)
        report += _cautions(sheet, entry, student, filled[entry], result.total > out_of)
        page = feedback.compose(given, entry.name or "you", result, reader)
        if sheet.platform == "moodle":
            pages |= returned_files.for_moodle(page, entry)
        elif sheet.platform == "canvas":
            sent = given.records[student].files if student in given.records else []
            own = returned_files.for_canvas(page, [a for a in sent if a.claim.key == entry.account])
            pages |= own
            if not own:
                report.append(f"Canvas has no file from {student} to attach their feedback to.")
    report += [
        f"{student} has a mark, but no row of this sheet is surely theirs."
        for student, result in outcome.items()
        if result.total is not None and student not in students.values()
    ]
    # The sheet goes first. Moodle skips a grade that was touched since, as feedback touches it.
    contents = {f"{sheet.path.stem}.csv": sheet.filled_in(filled)}
    if pages:
        contents["feedback.zip"] = returned_files.zipped(pages)
    uploads = "\nand then ".join(map(str, outbox.write(given, outcome, contents)))
    return [*report, f"Marks filled in: {len(filled)}", f"Upload {uploads}"]


def _cautions(sheet: Sheet, entry: Entry, student: str, mark: str, is_over: bool) -> list[str]:
    cautions, earlier = [], sheet.mark(entry)
    if earlier and _without_zeros(earlier) != _without_zeros(mark):
        cautions.append(f"{student} has {earlier} on the platform, which {mark} will replace.")
    if is_over and sheet.platform == "moodle":
        cautions.append(f"{student} has more than the maximum, which Moodle refuses.")
    if mark == "0" and sheet.platform == "moodle":
        cautions.append(f"{student} has 0, which some versions of Moodle skip. Check it there.")
    return cautions


def _without_zeros(number: str) -> str:
    whole, _, fraction = number.replace(",", ".").partition(".")
    return f"{whole}.{fraction.rstrip('0')}"


def _refuse_anothers_sheet(course: Course, assignment: str, sheet: Sheet) -> None:
    people, entries = roster.load(course), sheet.listed.entries
    named = [entry for entry in entries if entry.name]
    if (
        named
        and people.people
        and not any(people.sure_of(e) | people.called(e.name) for e in named)
    ):
        raise CourseError(f"Nobody in {sheet.path} is on the roster. Is it another class's sheet?")
    if sheet.platform != "moodle" or "group" in map(tables.heading, sheet.headings):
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
    own, rows = accounts.get(assignment, set()), {entry.account for entry in entries}
    if not own & rows and (own or any(keys & rows for keys in accounts.values())):
        raise CourseError(
            f"{sheet.path} does not list {assignment}'s participants. Is it another's?"
        )


def _out_of(given: Marks) -> float:
    by_hand = given.history.items_by_hand().get(given.assignment)
    return by_hand or sum(map(cells.points, cells.read(given.course.master(given.assignment))))


def _students(course: Course, assignment: str, sheet: Sheet) -> tuple[dict[Entry, str], list[str]]:
    """Match rows by account and id, which must agree. Return the doubtful rows too."""
    people, history, found = roster.load(course), course.history, {}
    if not sheet.platform and not people.people:
        raise CourseError("Read this sheet with `roster` first, so that its rows can be matched.")
    here: dict[str, list[arrivals.Arrival]] = defaultdict(list)
    anywhere: dict[str, list[arrivals.Arrival]] = defaultdict(list)
    for name in course.all_released():
        for arrival in (a for a in arrivals.load(course, name) if a.claim.key):
            (here if name == assignment else anywhere)[arrival.claim.key].append(arrival)
    for entry in sheet.listed.entries:
        own = here[entry.account] or (anywhere[entry.account] if sheet.platform == "canvas" else [])
        if sheet.platform == "moodle" and entry.name:  # a group's number may be a participant's
            own = [a for a in own if a.claim.is_anonymous or names.holds(a.claim.name, entry.name)]
        matches = {a.owner(history) for a in own} - {"", arrivals.NOBODY} | people.sure_of(entry)
        found[entry] = matches or (set() if entry.keys else people.called(entry.name))
    counts = Counter(student for matches in found.values() for student in matches)
    doubts = [
        f"Row {entry.row + 1} is left as it was: it may be {' or '.join(sorted(matches))}."
        for entry, matches in found.items()
        if len(matches) > 1
    ]
    return {e: min(m) for e, m in found.items() if len(m) == 1 == counts[min(m)]}, doubts


def _anonymous_files(
    given: Marks, outcome: dict[str, Result], reader: feedback.Reader
) -> dict[str, bytes]:
    """No row of Canvas's sheet matches anonymous work, but its feedback can still go back."""
    found: dict[str, bytes] = {}
    for student, record in given.records.items():
        own = [a for a in record.files if a.claim.platform == "canvas" and a.claim.is_anonymous]
        if own and (result := outcome[student]).total is not None and result.scores.out_of:
            found |= returned_files.for_canvas(feedback.compose(given, "you", result, reader), own)
    return found
