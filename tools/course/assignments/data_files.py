"""Find the files beside an assignment's source that its cells name."""

import ast
import posixpath
import re
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager

from tools import clutter
from tools.course.assignments.cells import split_check
from tools.course.assignments.source import Assignment

_NOT_DATA = (".md", ".ipynb")
_JOINERS = ("Path", "PurePath", "join", "joinpath", "str")


def find(assignment: Assignment, folder: Path) -> dict[str, bool]:
    """Map each file to whether students get it.

    They do if code that they see names its whole path. A mention in the text is enough, unless
    a hidden check may read the file.
    """
    code = [cell.source for cell in assignment.cells if cell.role not in ("text", "written")]
    shown, hidden = ("\n".join(part) for part in zip(*map(split_check, code), strict=True))
    text = "\n".join(cell.source for cell in assignment.cells if cell.role == "text")
    in_code = _paths_in([split_check(source)[0] for source in code])
    in_text = set(map(posixpath.normpath, re.findall(r"""[`"']([^`"'\n]+)(?=[`"'])""", text)))
    found = {}
    for path in clutter.find(folder, "**/*"):
        if not path.is_file() or path.suffix in _NOT_DATA:
            continue
        name, parts = path.relative_to(folder).as_posix(), path.relative_to(folder).parts
        may_be_checked = _mentions(shown + hidden, parts) and _mentions(hidden, parts[-1:])
        if name in in_code or (name in in_text and not may_be_checked):
            found[name] = True
        elif _mentions(shown + hidden, parts):
            found[name] = False
    return found


def _mentions(code: str, parts: tuple[str, ...]) -> bool:
    return all(re.search(rf"""["'/]{re.escape(part)}["'/]""", code) for part in parts)


def _paths_in(cells: list[str]) -> set[str]:
    """Gather the code's strings, each joined to those that it is joined to as a path."""
    variables: dict[str, str] = {}
    found = set()

    def gather(node: ast.AST) -> None:
        if (whole := _spelt_by(node, variables)) is not None:
            found.add(posixpath.normpath(whole))
        elif not isinstance(node, ast.JoinedStr) and not _is_a_join(node):  # no mere piece counts
            for child in ast.iter_child_nodes(node):
                gather(child)
        match node:
            case ast.Assign([ast.Name(name)], value) if spelt := _spelt_by(value, variables):
                variables[name] = spelt

    for cell in cells:
        gather(ast.parse(TransformerManager().transform_cell(cell)))
    return found


def _is_a_join(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(_, ast.Div() | ast.Add(), ast.Constant(str())):
            return True
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), [*_, ast.Constant(str())]):
            return name in _JOINERS
    return False


def _spelt_by(node: ast.AST, variables: dict[str, str]) -> str | None:
    def joined(separator: str, pieces: list[ast.expr]) -> str | None:
        texts = [_spelt_by(piece, variables) for piece in pieces]
        return None if None in texts else separator.join(map(str, texts))

    match node:
        case ast.Constant(str(text)):
            return text
        case ast.Name(name):
            return variables.get(name)
        case ast.FormattedValue(value):
            return _spelt_by(value, variables)
        case ast.JoinedStr(pieces):
            return joined("", pieces)
        case ast.BinOp(left, ast.Add(), right):
            return joined("", [left, right])
        case ast.BinOp(left, ast.Div(), right):
            return joined("/", [left, right])
        case ast.Call(ast.Attribute(start, "joinpath"), pieces):
            return joined("/", [start, *pieces])
        case ast.Call(ast.Attribute(_, "cwd" | "getcwd")):
            return "."
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), pieces) if name in _JOINERS:
            return joined("/", pieces) if pieces else "."
    return None
