"""nbgrader's execution step, made to survive a crash and to say what happened."""

import copy
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute
from traitlets import Dict

from tools.course.running import namespace

CRASHED, TIMED_OUT, NOT_RUN = "KernelCrashed", "CellTimeoutError", "NotRun"
MESSAGES = {
    CRASHED: "The kernel crashed in this cell.",
    TIMED_OUT: "This cell ran out of time. Is there an endless loop?",
    NOT_RUN: "This cell was not run, because the kernel was lost too often.",
}
_ATTEMPTS = 4
_LONGEST_TEXT = 100_000


class ExecuteAndRecover(Execute):
    """Start again without the cell that lost the kernel, so that the other parts still count."""

    answer_names = Dict(help="the names that each answer cell is meant to define").tag(config=True)

    def preprocess(
        self, nb: NotebookNode, resources: Any = None, km: Any = None
    ) -> tuple[NotebookNode, Any]:
        self._failed: dict[int, str] = {}
        self._running = -1
        for _ in range(_ATTEMPTS):
            attempt = copy.deepcopy(nb)
            self._answered: list[str] = []
            try:
                super().preprocess(attempt, resources, km)
                break
            except (DeadKernelError, CellTimeoutError) as error:
                kind = CRASHED if isinstance(error, DeadKernelError) else TIMED_OUT
                self._failed[self._running] = kind
        else:
            # nbgrader gives full marks to a check without an error, even one that never ran.
            for index in range(self._running + 1, len(nb.cells)):
                self._failed.setdefault(index, NOT_RUN)
        for index, cell in enumerate(attempt.cells):
            if cell.cell_type == "code":
                cell.outputs = self._outputs(cell, self._failed.get(index))
        return attempt, resources

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        if index not in self._failed:
            self._running, source = index, cell.source
            if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("locked"):
                cell.source = namespace.protected(source, self._answered)
                self._answered = []
            elif label := cell.metadata.get("nbgrader", {}).get("grade_id"):
                self._answered += self.answer_names.get(label, [])
            try:
                cell, resources = super().preprocess_cell(cell, resources, index)
            finally:
                cell.source = source
            if any(output.get("ename") == TIMED_OUT for output in cell.get("outputs", [])):
                self._failed[index] = TIMED_OUT
        return cell, resources

    def output(self, outs: list, msg: dict, display_id: Any, cell_index: int) -> Any:
        """Keep a loop that prints from filling the memory."""
        if msg["msg_type"] == "stream":
            room = _LONGEST_TEXT - sum(len(output.get("text", "")) for output in outs)
            if room <= 0:
                return None
            msg["content"]["text"] = msg["content"]["text"][:room]
        return super().output(outs, msg, display_id, cell_index)

    @staticmethod
    def _outputs(cell: NotebookNode, failure: str | None) -> list[NotebookNode]:
        if failure:
            message = MESSAGES[failure]
            return [new_output("error", ename=failure, evalue=message, traceback=[message])]
        for output in cell.outputs:
            if output.output_type == "stream":
                output.name = "stdout"  # nbgrader fails a check for a mere warning on stderr
        return list(cell.outputs)
