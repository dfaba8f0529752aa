"""Tell the lecturer's own words from a message that could carry hidden values."""

import ast
import re
from contextlib import suppress

_SHAPES = re.compile(r" has shape \(.*\), but should have \(.*\)\.$")
_ENDINGS = (
    " is None: is a `return` missing?",
    " has the wrong shape.",
    " holds nan or inf: does something overflow?",
    " has the wrong value.",
)


def of_the_lecturer(error: str, message: str, check: str) -> str:
    """Return the hint in an error that the check itself raised, or else nothing."""
    if error == "CheckFailed":
        return _SHAPES.sub(_ENDINGS[1], message)  # the answer chooses a shape's numbers
    return message if error == "AssertionError" and message in _texts(check) else ""


def word_for_word(error: str, message: str, check: str) -> str:
    """Do so for an error that the student's code could have forged."""
    hint, texts = of_the_lecturer(error, message, check), _texts(check)
    endings = {*_ENDINGS, *(f": {text}" for text in texts), ""}
    return hint if any(hint[len(t) :] in endings for t in texts if hint.startswith(t)) else ""


def _texts(code: str) -> set[str]:
    with suppress(SyntaxError):
        constants = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant))
        return {node.value for node in constants if isinstance(node.value, str)}
    return set()
