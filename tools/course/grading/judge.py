"""Decide what each check earns.

A submission runs twice. The first run holds nothing secret, and its outputs go on the feedback
page. In the second, the checks run in another process, and only that process can give points.
"""

from dataclasses import dataclass

from tools.course.assignments import cells
from tools.course.grading import sessions, steps
from tools.course.grading.sessions import CRASH, NOT_RUN, Data, Finding, Shown
from tools.course.grading.steps import Step
from tools.course.intake.records import Verdict
from tools.course.running import hints
from tools.course.sandbox.box import TIME
from tools.course.sandbox.boxes import Boxes

_PASSES_INSIDE = (
    "This check passes, but only in the student's own process, where their code could have "
    "tampered with it. Read the notebook, and give the points if it has not."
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
        inside = self._inside(model, self.inside_only)
        self.impossible = [name for name in self.inside_only if not inside[name].passed]

    def judge(self, notebook: list[dict]) -> Judgement:
        everything = steps.of(notebook, self._master)
        shown = sessions.inside(self._boxes, self._data[0], everything)
        needed = steps.to_the_last_check(everything)
        checks = [step for step in needed if step.role == "check"]
        trouble = {place: cell.trouble for place, cell in shown.items() if cell.trouble}
        lost = {place: trouble[place] for place in trouble if shown[place].was_lost}
        lost |= {check.place: trouble[check.place] for check in checks if check.place in trouble}
        found = sessions.outside(self._boxes, self._data, needed, lost, repeats=True)
        strict = self._without_changes(needed, lost, found)

        verdicts, errors, doubtful = {}, {}, []
        for check in checks:
            finding, own = found[check.place], shown[check.place]
            if finding.passed and check.name not in self._need_changes:
                finding = strict[check.place]
            is_outside = check.name not in self.inside_only
            is_plain = _uses(check, needed, found) <= self._uses[check.name]
            if finding.passed and is_outside and is_plain:
                verdicts[check.name] = Verdict(self._points[check.name])
            elif check.name in self.impossible:
                verdicts[check.name] = Verdict(doubt=_CANNOT_RUN)
            else:
                verdicts[check.name] = Verdict(0, _hint(own, finding if is_outside else Finding()))
                errors[check.place] = finding.error
                if finding.trouble and is_outside:
                    trouble[check.place] = finding.trouble
                elif own.passed and (not is_outside or finding.passed or finding.has_objects):
                    doubtful.append(check)
        for check, result in zip(doubtful, self._retry(needed, doubtful), strict=True):
            if result.passed:
                verdicts[check.name] = Verdict(doubt=_PASSES_INSIDE)
            elif check.name in self.inside_only and (error := result.error):
                hint = hints.word_for_word(error["ename"], error["evalue"], check.hidden)
                verdicts[check.name] = Verdict(0, f"{_OTHER_INPUTS} {hint}".strip())
        return Judgement(shown, verdicts, trouble, errors)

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

    def _retry(self, taken: list[Step], checks: list[Step]) -> list[Shown]:
        inside = self._inside(taken, [check.name for check in checks])
        return [inside[check.name] for check in checks]

    def _inside(self, taken: list[Step], names: list[str]) -> dict[str, Shown]:
        if not names:
            return {}
        found = sessions.inside(self._boxes, self._data[1], taken, names)
        return {step.name: found[step.place] for step in taken if step.name in names}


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


def _hint(own: Shown, finding: Finding) -> str:
    """Only the first run's messages, and the lecturer's own words, may reach the student."""
    if trouble := own.trouble or finding.trouble:
        return explain(trouble)
    if error := own.error:
        if error["ename"] == "NotImplementedError":
            return "This part was not answered."
        is_a_hint = error["ename"] in ("CheckFailed", "AssertionError") and error["evalue"]
        return error["evalue"] if is_a_hint else f"The check stopped with {error['ename']}."
    if finding.part == "shown":
        return finding.hint or "The check fails when it is run apart from your notebook."
    return f"{_OTHER_INPUTS} {finding.hint or 'It fails on one of those.'}"
