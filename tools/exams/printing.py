"""Write papers and marking schemes as HTML that needs no other file."""

from functools import cache
from pathlib import Path
from statistics import NormalDist

import jinja2

from tools import files
from tools.course.pages import rendering
from tools.exams import typesetting
from tools.exams.candidates import Candidate
from tools.exams.questions import Question

_GAUSSIAN_TABLE = [[NormalDist().cdf(row + tenth / 10) for tenth in range(10)] for row in range(4)]


def write(
    folder: Path, title: str, seed: str, questions: list[Question], candidates: list[Candidate]
) -> None:
    """`paper.html` and `scheme.html` hold everyone's, for the printer."""
    sheets = _templates().get_template("sheets.html").module
    page = _templates().get_template("page.html")
    bodies: dict[str, list[str]] = {"paper": [], "scheme": []}

    def save(path: Path, kind: str, content: list[str]) -> None:
        html = page.render(title=title, kind=kind, bodies=content)
        files.replace(path, html.encode(errors="replace"))

    for candidate in candidates or [Candidate()]:
        versions = [question.version(seed, candidate.identity) for question in questions]
        table = _GAUSSIAN_TABLE if any(r"\Psi" in v.wording for v in versions) else None
        bodies["paper"].append(vars(sheets)["paper"](title, candidate, versions, table))
        bodies["scheme"].append(vars(sheets)["scheme"](title, candidate, versions))
        for kind in bodies if candidates else ():
            save(folder / f"{kind}s" / f"{candidate.file_stem}.html", kind, bodies[kind][-1:])
    for kind, content in bodies.items():
        save(folder / f"{kind}.html", kind, content)


@cache
def _templates() -> jinja2.Environment:
    templates = rendering.templates_beside(__file__)
    templates.filters["markdown"] = typesetting.html
    return templates
