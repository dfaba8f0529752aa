"""Take a notebook's steps in the sandbox, starting again without any cell that crashes."""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from tools.course.grading import outputs
from tools.course.grading.steps import Step, definitions
from tools.course.sandbox.box import TIME, Box, Lost
from tools.course.sandbox.boxes import Boxes

CRASH, NOT_RUN = "crash", "not run"
_MOST_CRASHES = 4

Result = TypeVar("Result")
Data = Mapping[str, Path]


@dataclass(frozen=True)
class Shown:
    """What a cell did in the student's process. `trouble` is `CRASH`, `NOT_RUN` or a limit."""

    outputs: list[dict[str, Any]] = field(default_factory=list)
    trouble: str = ""
    was_lost: bool = False

    @property
    def error(self) -> dict[str, Any] | None:
        return next((out for out in self.outputs if out["output_type"] == "error"), None)

    @property
    def passed(self) -> bool:
        return not self.trouble and not self.error


@dataclass(frozen=True)
class Finding:
    """What the examiner found. The `error` and its `message` may hold anything at all.

    `is_the_checks` says that the lecturer's code raised it. `uses` names the operations that were
    left to the student's objects, and `has_changes` says that an argument was altered.
    """

    passed: bool = False
    part: str = ""
    error: str = ""
    message: str = ""
    is_the_checks: bool = False
    uses: list[str] = field(default_factory=list)
    has_changes: bool = False
    trouble: str = ""


def inside(
    boxes: Boxes,
    data: Data,
    steps: list[Step],
    all_data: Data | None = None,
    lost: Mapping[int, str] | None = None,
) -> dict[int, Shown]:
    """Run everything in one process, as a notebook does.

    With `all_data`, the checks have their hidden parts and files, which the process can then read.
    """
    room, has_secrets = outputs.Room(), all_data is not None
    everything = data if all_data is None else all_data

    def take(started: list[Box], step: Step, trouble: str) -> Shown:
        box, is_hidden = started[0], has_secrets and bool(step.hidden)
        if step is steps[0] and (names := sorted(set(everything) - set(data))):
            with box.within(boxes.limits.seconds):
                box.order("put_away", names=names)
        source = f"{step.source}\n{step.hidden}" if is_hidden else step.source
        reply = _run(boxes, box, step, "" if trouble else source, is_hidden=is_hidden)
        if trouble:
            return Shown(trouble=trouble, was_lost=True)
        return Shown(room.admit(reply.get("outputs")), TIME if box.was_interrupted else "")

    found = _persist(boxes, [everything], steps, take, dict(lost or {}))
    return {step.place: found.get(step.place, Shown([], NOT_RUN, True)) for step in steps}


def outside(
    boxes: Boxes, data: tuple[Data, Data], steps: list[Step], lost: dict[int, str], repeats: bool
) -> dict[int, Finding]:
    """Run the lecturer's cells in a process of their own. `data` is the student's, and then all.

    `lost` holds the cells already known to crash or loop. `repeats` is the examiner's setting.
    """

    def take(started: list[Box], step: Step, trouble: str) -> Finding:
        answerer, examiner = started
        with examiner.within(2 * boxes.limits.seconds):
            if step is steps[0]:
                examiner.order("become_examiner", repeats_changes=repeats)
            # An answer may call a function that a check has defined, but only a copy of its own.
            own = definitions(step.source) if step.role == "check" else step.source
            if step.role != "check" or own:
                _run(boxes, answerer, step, "" if trouble else own, examiner)
            if not step.is_lecturers:
                told = {"source": step.source, "imports": step.imports, "answered": step.answered}
                examiner.order("note_answer", **told)
                return Finding()
        parts = {"given": step.source} if step.role == "given" else {"shown": step.source}
        parts |= {"hidden": step.hidden} if step.hidden and not trouble else {}
        found = Finding()
        with answerer.within(boxes.limits.seconds), examiner.within(boxes.limits.seconds):
            for part, source in parts.items():
                new = examiner.order(
                    "examine", answerer, source=source, part=part, is_alone=bool(trouble)
                )
                new["uses"] += found.uses
                new["has_changes"] |= found.has_changes
                if not (found := Finding(**new, part=part)).passed:
                    break
        return Finding(trouble=trouble) if trouble else found

    found = _persist(boxes, list(data), steps, take, dict(lost))
    return {step.place: found.get(step.place, Finding(trouble=NOT_RUN)) for step in steps}


def _run(
    boxes: Boxes,
    box: Box,
    step: Step,
    source: str,
    peer: Box | None = None,
    is_hidden: bool = False,
) -> dict[str, Any]:
    with box.within(boxes.limits.seconds, may_interrupt=True):
        told = {"source": source, "is_lecturers": step.is_lecturers, "answered": step.answered}
        return box.order("run", peer, is_hidden=is_hidden, **told)


def _persist(
    boxes: Boxes,
    folders: list[Data],
    steps: list[Step],
    take: Callable[[list[Box], Step, str], Result],
    lost: dict[int, str],
) -> dict[int, Result]:
    """Start a process for each folder, and take the steps. A step never taken is absent."""
    found: dict[int, Result] = {}
    deadline, n_crashes = time.monotonic() + boxes.limits.seconds_in_all, 0
    while True:
        with ExitStack() as stack:
            started = [stack.enter_context(boxes.start(data)) for data in folders]
            for step in steps:
                has_given_up = n_crashes >= _MOST_CRASHES and step.place > max(lost)
                if has_given_up or time.monotonic() > deadline:
                    return found
                try:
                    found[step.place] = take(started, step, lost.get(step.place, ""))
                except Lost as loss:
                    if n_crashes >= _MOST_CRASHES:
                        return found
                    n_crashes += str(loss) != TIME or step.place in lost
                    lost[step.place] = str(loss) or CRASH
                    break
            else:
                return found
