"""Decide what each check earns.

A submission runs three times, in fresh processes.

1. With nothing secret. These outputs go on the feedback page.
2. Outside: the checks run in another process. The student's code cannot forge this verdict, but
   the values that cross are copies, and a copy can behave otherwise than its original.
3. Inside: the checks run beside the answers. That is faithful, but a pass could be forged.

Points need a pass both outside and inside. A failure inside earns 0, since nobody forges one.
"""

from dataclasses import dataclass

from tools.course.assignments import cells
from tools.course.grading import sessions, steps
from tools.course.grading.hints import Hints
from tools.course.grading.sessions import CRASH, NOT_RUN, Data, Finding, Shown
from tools.course.grading.steps import Step
from tools.course.intake.records import Verdict
from tools.course.sandbox.box import TIME
from tools.course.sandbox.boxes import Boxes

_PASSES_INSIDE = (
    "This check passes, but only in the student's own process, where their code could have "
    "tampered with it or read the hidden files. Read the notebook, and give the points if it "
    "has not."
)
_UNSTEADY = (
    "This check passes apart from the notebook. Beside it, it passes only sometimes, or runs into "
    "a limit. Does the check or the answer depend on chance?"
)
_CANNOT_RUN = "Even the model answer fails this check in the sandbox."
_OTHER_INPUTS = "The check that you saw passes, but grading also tries other inputs."


@dataclass(frozen=True)
class Judgement:
    """`trouble` is by the cell's place. `errors` may hold hidden values, so only markers see it."""

    shown: dict[int, Shown]
    verdicts: dict[str, Verdict]
    trouble: dict[int, str]
    errors: dict[int, str]


class Judge:
    """It first tries the model answer, to learn how each check can be made."""

    def __init__(self, boxes: Boxes, master: list[dict], shown_data: Data, all_data: Data) -> None:
        self._boxes, self._master, self._data = boxes, master, (shown_data, all_data)
        self._points = {cells.label(cell): cells.points(cell) for cell in master}
        model = steps.to_the_last_check(steps.of(master, master))
        found = sessions.outside(boxes, self._data, model, {}, repeats=True)
        strict = self._without_changes(model, {}, found)
        checks = [step for step in model if step.role == "check"]
        self._uses = {check.name: _uses(check, model, found) for check in checks}
        self._need_changes = {check.name for check in checks if not strict[check.place].passed}
        self.inside_only = [
            check.name
            for check in checks
            if not found[check.place].passed or steps.watches_the_process(check, model)
        ]
        inside = self._inside(model, {})
        self.impossible = [check.name for check in checks if not inside[check.place].passed]
        shown = [step.source for step in model if step.is_lecturers]
        self._hints = {check.name: Hints([*shown, check.hidden]) for check in checks}

    def judge(self, notebook: list[dict]) -> Judgement:
        everything = steps.of(notebook, self._master)
        shown = sessions.inside(self._boxes, self._data[0], everything)
        needed = steps.to_the_last_check(everything)
        checks = [step for step in needed if step.role == "check"]
        trouble = {place: cell.trouble for place, cell in shown.items() if cell.trouble}
        lost = {place: trouble[place] for place in trouble if shown[place].was_lost}
        lost |= {check.place: trouble[check.place] for check in checks if check.place in trouble}
        outside = self._outside(needed, lost)
        inside = again = self._inside(needed, lost)
        if any(found.passed and inside[place].error for place, found in outside.items()):
            again = self._inside(needed, lost)  # or a random check would get two chances to fail

        verdicts, errors = {}, {}
        for check in checks:
            place = check.place
            finding, beside = outside[place], inside[place]
            if finding.passed and beside.passed:
                verdicts[check.name] = Verdict(self._points[check.name])
                continue
            errors[place] = _for_markers(finding, beside)
            if beside.passed:
                doubt = f"{_PASSES_INSIDE} {_why_not_outside(finding)}".strip()
                verdicts[check.name] = Verdict(doubt=doubt)
            elif check.name in self.impossible:
                verdicts[check.name] = Verdict(doubt=_CANNOT_RUN)
            elif finding.passed and (beside.trouble or again[place].passed):
                verdicts[check.name] = Verdict(doubt=_UNSTEADY)
            else:
                verdicts[check.name] = Verdict(0, self._hint(check, shown[place], finding, beside))
                if finding.trouble:
                    trouble[place] = finding.trouble
        return Judgement(shown, verdicts, trouble, errors)

    def _outside(self, taken: list[Step], lost: dict[int, str]) -> dict[int, Finding]:
        """Return a finding for each check. It is empty where the examiner's word is not enough."""
        found = sessions.outside(self._boxes, self._data, taken, lost, repeats=True)
        strict, findings = self._without_changes(taken, lost, found), {}
        for check in (step for step in taken if step.role == "check"):
            finding = found[check.place]
            if finding.passed and check.name not in self._need_changes:
                finding = strict[check.place]
            has_judged_itself = not _uses(check, taken, found) <= self._uses[check.name]
            is_void = check.name in self.inside_only or (finding.passed and has_judged_itself)
            findings[check.place] = Finding() if is_void else finding
        return findings

    def _without_changes(
        self, taken: list[Step], lost: dict[int, str], found: dict[int, Finding]
    ) -> dict[int, Finding]:
        """An answer that alters its argument could alter what the check expects. So try again."""
        if not any(finding.has_changes for finding in found.values()):
            return found
        lost = lost | {
            place: finding.trouble for place, finding in found.items() if finding.trouble
        }
        return sessions.outside(self._boxes, self._data, taken, lost, repeats=False)

    def _inside(self, taken: list[Step], lost: dict[int, str]) -> dict[int, Shown]:
        return sessions.inside(self._boxes, self._data[0], taken, self._data[1], lost)

    def _hint(self, check: Step, own: Shown, finding: Finding, beside: Shown) -> str:
        """Only the first run's messages, and the lecturer's own words, may reach the student."""
        if trouble := own.trouble or finding.trouble:
            return explain(trouble)
        if error := own.error:
            if error["ename"] == "NotImplementedError":
                return "This part was not answered."
            is_a_hint = error["ename"] in ("CheckFailed", "AssertionError") and error["evalue"]
            return error["evalue"] if is_a_hint else f"The check stopped with {error['ename']}."
        hints, hint = self._hints[check.name], ""
        if finding.is_the_checks:
            hint = hints.given_by(finding.error, finding.message)
        elif not finding.error and (error := beside.error):
            hint = hints.given_by(error["ename"], error["evalue"])
        return f"{_OTHER_INPUTS} {hint or 'It fails on one of those.'}"


def explain(trouble: str) -> str:
    """Tell a student what stopped a cell."""
    return {
        TIME: "This cell ran out of time. Is there an endless loop?",
        CRASH: "Python crashed in this cell.",
        NOT_RUN: "This cell was not run, because the notebook crashed too often or took too long.",
    }.get(trouble, f"This cell used more than {trouble}.")


def _uses(check: Step, taken: list[Step], found: dict[int, Finding]) -> set[str]:
    """A check may rest on what the given cells before it have done with the student's objects."""
    before = [step for step in taken if step.role == "given" and step.place < check.place]
    return {use for step in [*before, check] for use in found[step.place].uses}


def _why_not_outside(finding: Finding) -> str:
    if finding.trouble == TIME:
        return "In a process apart it ran out of time, as very many calls between the two can."
    return "The whole notebook shows its error in a process apart." if finding.error else ""


def _for_markers(finding: Finding, beside: Shown) -> str:
    if finding.error:
        return f"{finding.error}: {finding.message[:1000]}"
    return f"{error['ename']}: {error['evalue']}" if (error := beside.error) else ""
