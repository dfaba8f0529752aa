"""Grade the notebooks that are new or changed, several at a time."""

import json
import os
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import nbformat
import psutil

from tools import files
from tools.course.assignments import cells, versions
from tools.course.grading import judge, steps
from tools.course.grading.judge import Judge, Judgement
from tools.course.grading.sessions import CRASH, NOT_RUN
from tools.course.intake import records, repair
from tools.course.intake.records import Record, Run, Status
from tools.course.sandbox.box import TIME
from tools.course.sandbox.boxes import Boxes
from tools.course.sandbox.limits import Limits
from tools.course.store.folder import Course, data_beside

_NO_ROOM = "the disk for temporary files was full; free some space, and run `grade` again"


def boxes_for(master: list[dict[str, Any]], limits: Limits, confined: bool) -> Boxes:
    return Boxes(limits, steps.modules_imported(steps.of(master, master)), confined)


def grade(
    course: Course, assignment: str, boxes: Boxes, again: bool
) -> Generator[tuple[str, Record], None, None]:
    """Yield each student, in order, once their result is in the history."""
    master, release = cells.read(course.master(assignment)), course.checks_digest(assignment)
    released = versions.cleared(nbformat.read(course.master(assignment), as_version=4))
    limits = f"{boxes.limits.seconds:g} s, {boxes.limits.memory / 2**30:g} GB"
    known = records.load(course, assignment)

    def is_due(student: str, record: Record) -> bool:
        if again or not record.run or not record.is_graded_by(release):
            return bool(record.current)
        has_lost_its_notebook = record.run.parts and not course.graded(assignment, student).exists()
        return bool(has_lost_its_notebook) or record.run.limits not in ("", limits)

    def grade_one(record: Record) -> tuple[Run, bytes]:
        try:
            with repair.at_its_own_risk():
                return run_checks(record)
        except repair.Unusable as reason:
            return Run(record.current, release, Status.NOT_GRADED, [str(reason)]), b""

    def run_checks(record: Record) -> tuple[Run, bytes]:
        assert record.counted
        content = (course.root / record.counted.kept).read_bytes()
        repaired = repair.repair(repair.parse(content), released)
        notebook = repaired.notebook
        judgement = examiner.judge(notebook.cells)
        if _has_failed_to_write(judgement) and boxes.is_short_of_disk():
            # With a limit that no later run has, this notebook is due again.
            return Run(record.current, release, Status.NOT_GRADED, [_NO_ROOM], limits="disk"), b""
        status, notes = _trouble(notebook.cells, judgement)
        notes += repaired.notes + ([records.UNTOUCHED] if repaired.is_blank else [])
        parts = records.scored(notebook.cells, record.current, judgement.verdicts)
        has_added_cells = any(not cells.label(cell) for cell in notebook.cells)
        met = "" if status == Status.GRADED else limits
        _fill_in(notebook.cells, master, judgement)
        run = Run(record.current, release, status, notes, parts, has_added_cells, met)
        return run, json.dumps(notebook, indent=1).encode()

    due = {student: record for student, record in known.items() if is_due(student, record)}
    if due:
        data = data_beside(course.released(assignment)), data_beside(course.master(assignment))
        examiner = Judge(boxes, master, *data)
    with ThreadPoolExecutor(_n_workers(boxes.limits)) as pool:
        pending = {student: pool.submit(grade_one, record) for student, record in due.items()}
        try:
            for student, record in known.items():
                if student in pending:
                    run, notebook = pending.pop(student).result()
                    if notebook:
                        files.replace(course.graded(assignment, student), notebook)
                    records.save(course, assignment, student, run)
                    record = replace(record, run=run)
                if record.current or record.notes:
                    yield student, record
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            boxes.stop()


def _n_workers(limits: Limits) -> int:
    """Each submission needs a core to itself, or another's work would count against its time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, 8, psutil.virtual_memory().total // (2 * limits.memory)))


def _has_failed_to_write(judgement: Judgement) -> bool:
    shown = [cell.error["ename"] for cell in judgement.shown.values() if cell.error]
    return any(error.startswith("OSError") for error in [*shown, *judgement.errors.values()])


def _trouble(notebook: list[dict[str, Any]], judgement: Judgement) -> tuple[Status, list[str]]:
    said = {TIME: "timed out", CRASH: "crashed", NOT_RUN: "was given up"}
    notes, troubles = [], dict(sorted(judgement.trouble.items()))
    for place, trouble in troubles.items():
        cell = notebook[place]
        start = cell["source"].strip().partition("\n")[0][:40]  # an editor shows no such numbers
        where = f"cell {place + 1}, which starts {start!r}"
        if cells.role(cell) == "check":
            where = f"the check {cells.label(cell)}"
        notes.append(f"{said.get(trouble, f'used more than {trouble}')} in {where}")
        if trouble == NOT_RUN:
            break
    if not troubles:
        return Status.GRADED, []
    is_slow = next(iter(troubles.values())) in (TIME, NOT_RUN)
    return Status.TIMED_OUT if is_slow else Status.CRASHED, notes


def _fill_in(
    notebook: list[dict[str, Any]], master: list[dict[str, Any]], judgement: Judgement
) -> None:
    """Add the outputs. A check also gets its hidden lines and its error, for the markers."""
    sources = {cells.label(cell): cell["source"] for cell in master}
    for place, shown in judgement.shown.items():
        cell = notebook[place]
        cell["outputs"] = shown.outputs
        if shown.trouble:
            said = judge.explain(shown.trouble)
            stopped = {"ename": "Stopped", "evalue": said, "traceback": [said]}
            cell["outputs"] = [*shown.outputs, {"output_type": "error", **stopped}]
        if cells.role(cell) == "check":
            cell["source"] = sources[cells.label(cell)]
            cell["metadata"]["error"] = judgement.errors.get(place, "")
