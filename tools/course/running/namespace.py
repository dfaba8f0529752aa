"""Give the lecturer's cells variables of their own, so that a student's cannot break a check.

This file's text runs inside the grading kernel, which cannot import `tools`.
"""

import ast
import builtins
import symtable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

_MODULE = "_lecturers_cells"


class Namespace(dict[str, Any]):
    """What is assigned here reaches the student. What is missing here is taken from them."""

    def __init__(self, shell: Any) -> None:
        super().__init__(__name__="__main__")
        self.shell = shell
        self.answers: set[str] = set()

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        self.shell.user_ns[name] = value

    def __missing__(self, name: str) -> Any:
        if hasattr(builtins, name) and name not in self.answers:
            raise KeyError(name)  # Python then takes its own `sum`, and not the student's
        return self.shell.user_ns[name]

    def run(self, source: str, answered: list[str]) -> Any:
        """Run a cell, once the names that the student was asked to define have become theirs."""
        self.answers.update(answered)
        for name in answered:
            self.pop(name, None)
        theirs = self.shell.user_ns
        modules = {name: value for name, value in self.items() if isinstance(value, ModuleType)}
        shadowing = {n: theirs[n] for n in modules if theirs.get(n, modules[n]) is not modules[n]}
        if not shadowing:
            return self._execute(source)
        with suppress(Exception):
            return self._execute(source)
        # After `stats = {...}`, one answer may mean that, and another the `stats` that we imported.
        theirs.update({name: modules[name] for name in shadowing})
        try:
            return self._execute(source)
        finally:
            theirs.update(shadowing)

    def _execute(self, source: str) -> Any:
        code = self.shell.transform_cell(source)
        file, tree = self.shell.compile.cache(code), ast.parse(code)
        last = tree.body[-1] if tree.body else None
        if not isinstance(last, ast.Expr) or code.rstrip().endswith(";"):
            return exec(compile(tree, file, "exec"), self)
        exec(compile(ast.Module(tree.body[:-1], []), file, "exec"), self)
        return eval(compile(ast.Expression(last.value), file, "eval"), self)


def protected(source: str, answered: list[str]) -> str:
    """Return a cell that runs `source` in the kernel's one `Namespace`."""
    text = f"{Path(__file__).read_text(encoding='utf-8')}\ncells = Namespace(shell)"
    return (
        f"(lambda s: {_MODULE!r} in s or __import__('builtins').exec({text!r}, "
        f"s.setdefault({_MODULE!r}, {{'shell': get_ipython()}})))(get_ipython().__dict__)\n"
        f"get_ipython().{_MODULE}['cells'].run({source!r}, {answered!r})"
    )


def names_defined(source: str) -> list[str]:
    with suppress(SyntaxError):  # a magic command; the checks then fall back on the student's names
        symbols = symtable.symtable(source, "answer", "exec").get_symbols()
        return [symbol.get_name() for symbol in symbols if symbol.is_assigned()]
    return []
