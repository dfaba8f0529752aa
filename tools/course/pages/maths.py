"""Turn LaTeX, as Jupyter accepts it, into MathML that needs no script.

The converter, math-core, runs in a process of its own. Deep nesting overflows its stack, and each
bracket that is left open doubles its time.
"""

import atexit
import faulthandler
import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import cache, lru_cache
from subprocess import DEVNULL, PIPE
from xml.etree import ElementTree

from markupsafe import Markup
from math_core import LatexError, LatexToMathML

# Each macro's number of arguments, and its text.
Macros = dict[str, tuple[int, str]]

_LONGEST = 10_000
_MOST_SECONDS = 3
_TURN = threading.Lock()
# A macro could make the converter fill the memory, so they are expanded here and it is given none.
_DEFINING = re.compile(r"\\(?:[gex]?def|(?:future)?let|[a-z]*command|[a-z]*environment)")

_LACKING: Macros = {
    **dict.fromkeys([r"\label", r"\require"], (1, "")),
    **dict.fromkeys([r"\nonumber", r"\notag", r"\hfill", r"\strut"], (0, "")),
    **dict.fromkeys([r"\mbox", r"\hbox", r"\textnormal", r"\textup"], (1, r"\text{#1}")),
    **dict.fromkeys([r"\smash", r"\mathclap", r"\mathnormal", r"\displaylines"], (1, "#1")),
    **dict.fromkeys([r"\cr", r"\newline"], (0, r"\\")),
    # A font's prime is raised already, and as a superscript it is too small to see.
    "'": (0, r"\text{′}"),
    r"\dotsc": (0, r"\ldots"),
    r"\eqref": (1, r"\text{(#1)}"),
    r"\ref": (1, r"\text{#1}"),
    r"\pmb": (1, r"\boldsymbol{#1}"),
    r"\substack": (1, r"\begin{subarray}{c}#1\end{subarray}"),
}
# Jupyter numbers no equation by itself, so every numbered environment gets its star.
_ENVIRONMENTS = {
    "align": "align*",
    "alignat": "align*",
    "flalign": "align*",
    "gather": "gather*",
    "multline": "multline*",
    "equation": "",
    "displaymath": "",
    "split": "aligned",
    "alignedat": "aligned",
    "smallmatrix": "matrix",
    "eqnarray": "darray",
}
_TEXT = {r"\text", r"\textbf", r"\textit", r"\textrm", r"\textsf", r"\texttt"}
# A per cent sign starts a comment, unless it follows a number.
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\d%|%[^\n]*|.", re.DOTALL)
_RAISED_PRIME = re.compile(r"\^(?:\\prime\b|'|\{(?:\\prime *|')+\})")
_DEFINITION = re.compile(
    r"\\(?P<how>(?:re)?newcommand|providecommand|def|DeclareMathOperator)(?P<star>\*?)"
    r"\s*\{?(?P<name>\\[a-zA-Z]+)\}?\s*(?:\[(?P<count>\d)\]|(?:#(?P<last>\d))*)\s*(?=\{)"
)
_EDGE = re.compile(r"\\(begin|end)\s*\{([a-z]+)\*?\}(?:(?:(?<=at\})|(?<=at\*\}))\{\d+\})?")
_TAG = re.compile(r"\\tag(\*?)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_ALIGNED = re.compile(r"\s*\\begin\{aligned\}((?:(?!\{aligned\}).)*)\\end\{aligned\}\s*", re.DOTALL)
_WHOLE_LINES = re.compile(r"\\begin\{(align|gather|multline)\*\}")


class Formulas:
    """Those of one text, which share their macros and a limit on their time."""

    def __init__(self) -> None:
        self._macros: Macros = {}
        self._seconds = 0.0

    def mathml(self, latex: str, display: bool = False) -> Markup:
        """Show the source of what cannot be set."""
        shown = None
        if self._seconds < _MOST_SECONDS and len(latex) <= _LONGEST:
            start = time.monotonic()
            with suppress(ValueError, RecursionError, ElementTree.ParseError):
                shown = _converted(_expanded(latex, self._macros), display)
            self._seconds += time.monotonic() - start
        return shown or Markup("<code>{}</code>").format(latex)


@lru_cache(maxsize=4096)
def _converted(latex: str, display: bool) -> Markup | None:
    if "{eqnarray" in latex:
        latex = _TAG.sub(r"& \\qquad\\text{(\2)}", latex)
    # The converter takes few characters in a tag, so their texts are put in afterwards.
    tags = list(map(_tag_text, _TAG.finditer(latex)))
    latex = _TAG.sub(r"\\tag*{TAG}", _EDGE.sub(_known_edge, latex))
    if tags and (alone := _ALIGNED.fullmatch(latex)):
        latex = alone[1]  # a tag belongs to a whole line
    outermost = _outside_environments(latex)
    display = display or bool(tags or _WHOLE_LINES.search(latex))
    if {"&", r"\\", r"\tag"} & outermost:
        lines = "align" if "&" in outermost else "gather"
        lines += "*" if display else "ed"
        latex = rf"\begin{{{lines}}}{latex}\end{{{lines}}}"
    if not (converted := _ask_converter(latex, display)):
        return None
    tree = ElementTree.fromstring(converted.replace("&ApplyFunction;", "\u2061"))
    for table in tree.iterfind(".//mtable[@style='width: 100%']"):
        _fill_short_rows(table)
    for place, text in zip(tree.findall(".//mtd/mtext[.='TAG']"), tags, strict=True):
        place.text = text
    return Markup(ElementTree.tostring(tree, encoding="unicode", short_empty_elements=False))


def _fill_short_rows(table: ElementTree.Element) -> None:
    """Keep each row's last cell, which is the margin and holds the tag, in the last column."""
    columns = max(map(len, table), default=0)
    for row in table:
        row[-1:-1] = [ElementTree.Element("mtd") for _ in range(columns - len(row))]


def _expanded(latex: str, macros: Macros) -> str:
    """Take out the definitions and the comments, and put each macro's text in its place."""
    done: list[str] = []
    allowance = 500 + 20 * len(latex)  # for all the macros' text, so that none runs for ever
    latex = _RAISED_PRIME.sub(lambda p: "'" * (p[0].count("'") + p[0].count("prime")), latex)
    while latex:
        if allowance < 0 or len(latex) > _LONGEST:
            raise ValueError("a macro that never ends")
        if defined := _DEFINITION.match(latex):
            text, latex = _argument(latex[defined.end() :])
            if defined["how"] == "DeclareMathOperator":
                text = rf"\operatorname{defined['star']}{{{text}}}"
            macros[defined["name"]] = int(defined["count"] or defined["last"] or 0), text
            continue
        token, latex = _first_token(latex)
        if macro := macros.get(token) or _LACKING.get(token):
            done[-1:] = map(_closed, done[-1:])
            text, latex = _applied(*macro, latex)
            latex = text + latex
            allowance -= 1 + len(text)
        elif token in _TEXT:
            words, latex = _argument(latex)
            if words.count("$") > 1:
                words, formula, later = words.split("$", 2)
                latex = f"{{{formula}}}{token}{{{later}}}{latex}"
            done.append(token + "{" + re.sub(r"(?<!\\)[_&#%]", r"\\\g<0>", words) + "}")
        elif not token.startswith("%"):
            done.append(token.replace("%", r"\%") if token[0].isdigit() else token)
    return "".join(done)


def _applied(count: int, text: str, rest: str) -> tuple[str, str]:
    """Give a macro's text with its arguments in place, and what follows them."""
    arguments = {}
    for number in range(1, count + 1):
        arguments[f"#{number}"], rest = _argument(rest)
    pieces = [arguments.get(piece, piece) for piece in re.split(r"(#\d)", text)]
    if sum(map(len, pieces)) > _LONGEST:
        raise ValueError("too long")
    return "".join(map(_closed, pieces)), rest


def _closed(latex: str) -> str:
    """Keep a final command's name apart from any letter that comes to follow it."""
    return re.sub(r"\\[a-zA-Z]+$", r"\g<0> ", latex)


def _first_token(latex: str) -> tuple[str, str]:
    if not (token := _TOKEN.match(latex)):
        raise ValueError("a missing argument")
    return token[0], latex[token.end() :]


def _argument(latex: str) -> tuple[str, str]:
    """Split off one token, or what a pair of braces holds."""
    first, rest = _first_token(latex.lstrip())
    if first != "{":
        return first, rest
    depth = 1
    for token in _TOKEN.finditer(rest):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return rest[: token.start()], rest[token.end() :]
    raise ValueError("an open brace")


def _known_edge(edge: re.Match[str]) -> str:
    if (known := _ENVIRONMENTS.get(edge[2])) is None:
        return edge[0]
    columns = "{rcll}" if (edge[1], known) == ("begin", "darray") else ""
    return rf"\{edge[1]}{{{known}}}{columns}" if known else " "


def _tag_text(tag: re.Match[str]) -> str:
    text = re.sub(r"\\(?:ast|star)\b", "*", tag[2])
    text = re.sub(r"\\text\b|[${}]", "", text)
    return text if tag[1] else f"({text})"


def _outside_environments(latex: str) -> set[str]:
    depth, found = 0, set()
    for token in _TOKEN.findall(latex):
        depth += (token == r"\begin") - (token == r"\end")
        if not depth:
            found.add(token)
    return found


def _ask_converter(latex: str, display: bool) -> str:
    """Give nothing if the converter refuses the formula, or dies of it."""
    if any(map(_DEFINING.fullmatch, _TOKEN.findall(latex))):
        return ""
    with _TURN:
        process, answer = _converter(os.getpid()), b""
        assert process.stdin and process.stdout
        try:
            with suppress(OSError):
                process.stdin.write(json.dumps([latex, display]).encode() + b"\n")
                process.stdin.flush()
                answer = process.stdout.readline()
        finally:
            if not answer:
                _end(process)
                _converter.cache_clear()
    return json.loads(answer) if answer else ""


@cache
def _converter(owner: int) -> "subprocess.Popen[bytes]":
    """A forked process has another id, and so does not share its parent's pipes."""
    command = [sys.executable, "-P", __file__]
    process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    atexit.register(_end, process)
    return process


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:
        process.kill()


def _serve() -> None:
    converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
    for line in sys.stdin:
        latex, display = json.loads(line)
        # Unlike a signal's handler, this timer can interrupt compiled code.
        faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True)
        answer = ""
        with suppress(LatexError, UnicodeError):
            answer = converter.convert_with_local_state(latex, displaystyle=display)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    _serve()
