"""Read an assignment's jupytext source, and refuse one that could leak or mismark."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

import jupytext
from nbformat import NotebookNode

from tools import ROOT, clutter
from tools.book.outline import DIRECTIVE
from tools.course import CourseError

FOLDER = ROOT / "book" / "assignments"
TEMPLATE = FOLDER / "template.md"
SEED_LINE = re.compile(r"^SEED = 0\b", re.MULTILINE)

NAME = re.compile(r"[a-z][a-z0-9-]{0,23}")
_ROLES = {"answer": "code", "check": "code", "written": "markdown"}
_REGIONS = {"answer": "SOLUTION", "check": "HIDDEN TESTS"}
_NEEDS_SPHINX = re.compile(rf"{DIRECTIVE}|^\$\$ \(", re.MULTILINE)
_MARKER = re.compile(r"(?:BEGIN|END)\s+(?:SOLUTION|HIDDEN TESTS?)", re.IGNORECASE)
_RUBRIC = re.compile(r"^\|\s*rubric\s*\|", re.IGNORECASE | re.MULTILINE)
_SECTION = re.compile(r"^## .*?(?:\(([\d.]+) points?\))?$", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    """`role` is text, given (code that students only run), answer, check or written."""

    role: str
    source: str
    name: str = ""
    points: float = 0


@dataclass(frozen=True)
class Assignment:
    name: str
    cells: tuple[Cell, ...]

    def points(self, role: str) -> dict[str, float]:
        return {cell.name: cell.points for cell in self.cells if cell.role == role}


def public() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("hw*.md"))}


def available(course: Path) -> dict[str, Path]:
    """Return a course's sources. A private one takes the place of a public one of that name."""
    private = clutter.find(course / "private", "*.md")
    return public() | {path.stem: path for path in private if path.stem != "template"}


def read(path: Path) -> Assignment:
    try:
        if not NAME.fullmatch(path.stem):
            raise ValueError("name the file with at most 24 small letters, digits and hyphens")
        notebook = jupytext.reads(path.read_text(encoding="utf-8-sig"), fmt="md:myst")
        assignment = Assignment(path.stem, tuple(map(_cell, notebook.cells)))
        _check_whole(assignment)
        _check_written_markers(assignment.cells)
    except Exception as error:  # jupytext has its own exceptions for bad metadata
        raise CourseError(f"{path}: {error}.") from error
    return assignment


def _cell(cell: NotebookNode) -> Cell:
    where = f"the cell that starts {cell.source[:40]!r}"
    roles = [role for role in _ROLES if role in cell.metadata]
    role = roles[0] if roles else "given" if cell.cell_type == "code" else "text"
    keys = {*roles[:1], *(["points"] if role in ("check", "written") else [])}
    if set(cell.metadata) != keys or _ROLES.get(role, cell.cell_type) != cell.cell_type:
        raise ValueError(
            f"{where} has the options {sorted(cell.metadata)}. A code cell takes `answer`, or "
            "`check` and `points`; a text cell takes `written` and `points`"
        )
    name, points = str(cell.metadata.get(role, "")), cell.metadata.get("points", 0)
    if roles and not NAME.fullmatch(name):
        raise ValueError(f"{name!r} must be at most 24 small letters, digits and hyphens")
    if "points" in keys and not (isinstance(points, int | float) and points > 0):
        raise ValueError(f"{where} needs a positive number of points")
    _check_markers(cell.source, role, where)
    if role == "check" and _ends_with_a_value(cell.source):
        raise ValueError(f"{where} ends with a value, which checks nothing. Use `assert`")
    if cell.cell_type == "markdown" and _NEEDS_SPHINX.search(cell.source):
        raise ValueError(f"{where} holds a directive or a numbered equation")
    return Cell(role, cell.source, name, points)


def _check_markers(text: str, role: str, where: str) -> None:
    found = [line.strip() for line in text.splitlines() if _MARKER.search(line)]
    if role not in _REGIONS:
        if found:
            raise ValueError(f"{where} holds {found[0]!r} but is not an answer or a check")
        return
    pair = [f"### {end} {_REGIONS[role]}" for end in ("BEGIN", "END")]
    if role == "answer" and (not found or found != pair * (len(found) // 2)):
        raise ValueError(f"{where} needs its solution between {pair[0]!r} and {pair[1]!r}")
    if role == "check" and found and (found != pair or not text.endswith(f"\n{pair[1]}")):
        raise ValueError(f"{where} must end with one block from {pair[0]!r} to {pair[1]!r}")


def _ends_with_a_value(code: str) -> bool:
    last = ast.parse(code.partition("### BEGIN HIDDEN TESTS")[0]).body[-1:]
    if "HIDDEN TESTS" in code or not last or not isinstance(last[0], ast.Expr):
        return False
    return not re.match(r"(expect|print|np\.testing\.\w+)\(", ast.unparse(last[0]))


def _check_whole(assignment: Assignment) -> None:
    cells = assignment.cells
    if not cells or not cells[0].source.startswith("# ") or cells[0].role != "text":
        raise ValueError("it must start with a title")
    for roles in (["answer"], ["check", "written"]):
        names = [cell.name for cell in cells if cell.role in roles]
        if not names or len(names) != len(set(names)):
            raise ValueError(f"it needs {' or '.join(roles)} cells, each with its own name")
    if sum(len(SEED_LINE.findall(c.source)) for c in cells if c.role == "given") != 1:
        raise ValueError("one plain code cell must hold the line `SEED = 0`")


def _check_written_markers(cells: tuple[Cell, ...]) -> None:
    """Without its first marker a model answer is shown. Without its last, a question is lost."""
    opening = 'a line such as `+++ {"written": "name", "points": 2}`'
    stated = found = 0.0
    has_a_bare_marker = False
    for cell, following in zip(cells, [*cells[1:], Cell("end", "## End")], strict=True):
        where = f"the cell that starts {cell.source[:40]!r}"
        if cell.role in ("text", "written") and re.search(
            r"""written["']?\s*:.*points""", cell.source
        ):
            raise ValueError(f"{where} holds a mistyped marker. It should be {opening}")
        if cell.role == "written":
            if _SECTION.search(cell.source) or _RUBRIC.search(cell.source):
                raise ValueError(f"the model answer {cell.name} runs on. End it with a line `+++`")
        elif cell.role == "text":
            if len(_RUBRIC.findall(cell.source)) > (following.role == "written"):
                raise ValueError(f"in {where}, a rubric needs {opening} before its model answer")
            has_a_bare_marker |= following.role == "text"
        for points in _SECTION.findall(cell.source) if cell.role == "text" else []:
            _check_section(stated, found, has_a_bare_marker, opening)
            stated, found, has_a_bare_marker = float(points or 0), 0, following.role == "text"
        found += cell.points
    _check_section(stated, found, has_a_bare_marker, opening)


def _check_section(stated: float, found: float, has_a_bare_marker: bool, opening: str) -> None:
    if found < stated and (has_a_bare_marker or not found):
        raise ValueError(
            f"a section promises {stated:g} points, and its parts carry {found:g}. "
            f"Does a model answer lack {opening}?"
        )
