"""Find answers that are nearly word for word a model answer, or a classmate's.

Honest answers to a short question are often the same, so only long ones are compared. Code is
compared without its comments and without the names of its own variables.
"""

import builtins
import keyword
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tools.course.assignments import cells

Notebook = Sequence[cells.Cell]
Phrases = frozenset[int]

ALL_CODE = "all the code"
_TOKEN = re.compile(r"\.?[^\W\d]\w*|\d[\d.]*|\S")
_COMMENT = re.compile(r'(?s)""".*?"""|#[^\n]*')
_MATHS = re.compile(r"(\$\$?)[^$]*\1|!\[[^\[\]]*\]\([^()]*\)|<img[^<>]*>")
_LONGEST = 50_000  # characters of an answer


@dataclass(frozen=True)
class _Rule:
    """Texts are alike if they share `share` of one's phrases of `length`, and at least `least`."""

    length: int
    least: int
    share: float


_PROSE, _ONE_ANSWER, _ALL_ANSWERS = _Rule(5, 20, 0.5), _Rule(8, 70, 0.9), _Rule(8, 150, 0.8)


@dataclass(frozen=True)
class Likeness:
    """With no `model`, the students' answers are like the first one's."""

    part: str
    students: list[str]
    model: str = ""


def find(
    work: Mapping[str, Notebook], released: Notebook, models: Mapping[str, Notebook]
) -> list[Likeness]:
    """`work` holds one notebook for each student or pair. `models` are named as they are to be."""
    given = "\n".join(cell["source"] for cell in released)
    vocabulary = {*_TOKEN.findall(_COMMENT.sub("", _code(released))), *dir(builtins)}
    vocabulary = {word for word in vocabulary if len(word) > 1} | set(keyword.kwlist)
    stubs = _phrases(_tokens(_code(released), vocabulary), _ONE_ANSWER)
    questions = _phrases(_words(given), _PROSE)

    def parts(notebook: Notebook) -> dict[str, tuple[Phrases, _Rule]]:
        found, code = {}, frozenset[int]()
        for cell in notebook:
            text, name = cell["source"][:_LONGEST], cells.label(cell).removeprefix("answer-")
            if cells.role(cell) == "written":
                found[name] = _phrases(_words(text), _PROSE) - questions, _PROSE
            elif cells.role(cell) == "answer":
                own = _phrases(_tokens(text, vocabulary), _ONE_ANSWER) - stubs
                found[f"{name} (code)"], code = (own, _ONE_ANSWER), code | own
        return found | {ALL_CODE: (code, _ALL_ANSWERS)}

    theirs = {student: parts(notebook) for student, notebook in work.items()}
    ours = {name: parts(notebook) for name, notebook in models.items()}
    marked = [student for student, notebook in work.items() if _has_markers(notebook)]
    found = [Likeness("the solution's markers", marked, next(iter(models)))] if marked else []
    for part, (_, rule) in parts(released).items():
        answers = {student: own[part][0] for student, own in theirs.items() if part in own}
        originals = {name: own[part][0] for name, own in ours.items() if part in own}
        found += _groups(part, answers, originals, rule)
    return found


def _groups(
    part: str, answers: dict[str, Phrases], models: dict[str, Phrases], rule: _Rule
) -> Iterator[Likeness]:
    groups = [(phrases, Likeness(part, [], name)) for name, phrases in models.items()]
    for student, own in answers.items():
        for phrases, group in groups:
            if len(own & phrases) >= max(rule.least, rule.share * min(len(own), len(phrases))):
                group.students.append(student)
                break
        else:
            groups.append((own, Likeness(part, [student])))
    return (group for _, group in groups if len(group.students) > (0 if group.model else 1))


def _has_markers(notebook: Notebook) -> bool:
    return any(re.search("### (BEGIN|END) SOLUTION", cell["source"]) for cell in notebook)


def _code(notebook: Notebook) -> str:
    return "\n".join(cell["source"] for cell in notebook if cells.role(cell) in ("given", "answer"))


def _tokens(code: str, vocabulary: set[str]) -> list[str]:
    tokens = _TOKEN.findall(_COMMENT.sub("", code))
    return ["_" if t.isidentifier() and t not in vocabulary else t for t in tokens]


def _words(text: str) -> list[str]:
    """Leave out the maths: a right derivation has the same formulae whoever writes it."""
    return re.findall(r"[^\W\d_]+", _MATHS.sub(" ", text).casefold())


def _phrases(tokens: list[str], rule: _Rule) -> Phrases:
    starts = range(len(tokens) - rule.length + 1)
    return frozenset(hash(tuple(tokens[start : start + rule.length])) for start in starts)
