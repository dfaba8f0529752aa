"""Turn students' and markers' text into HTML that needs no network and can run nothing."""

import base64
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import jinja2
from markupsafe import Markup, escape

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

    from tools.course.pages.maths import Formulas

# A browser runs and fetches nothing for an SVG picture, so long as it is inside <img>.
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_EMBEDDED = re.compile(f"data:({'|'.join(map(re.escape, PICTURE_TYPES))})[;,]")
_PICTURE_TAG = re.compile(r"""<img\s(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>""", re.IGNORECASE)
_SIZE = re.compile(r"([0-9]{1,4}%?)(?:px)?")
_ENVIRONMENT = re.compile(
    r"\\begin\{([a-zA-Z]+\*?)\}(?:(?!\\begin\{\1\}).){0,5000}?\\end\{\1\}", re.S
)
# A price has a space before the next dollar sign, or a digit after it.
_DOLLARS = r"(?<!\\)(?:\$\$(?P<display>[^$]+)\$\$|\$(?P<inline>(?!\s)[^$`]+(?<![\s\\]))\$(?!\d))"
_SET_IN_COMMENT = re.compile(rf"(?<!`)(?P<ticks>`{{1,3}})(?P<code>[^`]+)(?P=ticks)|{_DOLLARS}")
_FORMULA = re.compile(f"{_ENVIRONMENT.pattern}|{_DOLLARS}", re.S)
# Private characters, which stand in a formula for what Markdown would take as its own.
_LINE_START, _BAR = "\ue000", "\ue001"
# Colab puts a pasted picture in the text itself.
_LONG_ADDRESS = re.compile(r"(data:image/[a-z+]{1,10};base64,)[A-Za-z0-9+/=]{1000,}")
_LONGEST, _LONGEST_PLAIN = 50_000, 1_000_000  # characters
_SECONDS_TO_PARSE = 2
_MOST_TOKENS = 100_000  # a table fills its short rows, so a small one can have millions of cells


class Allowance:
    """The time and the room for one student's part of a page. Past them, text is shown as typed."""

    def __init__(self, seconds: float = 10, characters: int = 100 * 2**20) -> None:
        self._seconds, self._characters = seconds, characters

    def attempt(self, render: Callable[[], Markup], text: str) -> Markup:
        start = time.monotonic()
        try:
            if self._seconds > 0 and len(text) <= _LONGEST:
                with suppress(Exception):  # the parsers are not written for hostile text
                    return render()
        finally:
            self._seconds -= time.monotonic() - start
        if len(text) > _LONGEST_PLAIN:
            text = f"{text[:_LONGEST_PLAIN]}\n[The rest of this text is left out.]"
        return Markup('<pre style="white-space: pre-wrap">{}</pre>').format(text)

    def spend(self, characters: int) -> None:
        """A short text can repeat a long picture or address any number of times."""
        self._characters -= characters
        if characters and self._characters < 0:
            raise OverflowError


def page(template: str, **values: object) -> bytes:
    return _templates().get_template(template).render(values).encode(errors="replace")


def markdown(
    text: str, pictures: dict[str, Any] | None = None, allowance: Allowance | None = None
) -> Markup:
    """`pictures` holds a notebook cell's attachments. Tags in the text are shown as text."""
    allowance, addresses = allowance or Allowance(), dict[str, str]()

    def shortened(address: re.Match[str]) -> str:
        addresses[short := f"{address[1]}...{len(addresses)}"] = address[0]
        return short

    def render() -> Markup:
        parser = _parser()
        known = {"pictures": pictures or {}, "addresses": addresses, "allowance": allowance}
        known |= {"formulas": _formulas(), "deadline": time.thread_time() + _SECONDS_TO_PARSE}
        tokens = parser.parse(_FORMULA.sub(_shielded, text), known)
        for token in (child for block in tokens for child in block.children or []):
            allowance.spend(sum(len(str(value)) for value in token.attrs.values()))
        return Markup(_unshielded(parser.renderer.render(tokens, parser.options, known)))

    text = _LONG_ADDRESS.sub(shortened, text)
    return allowance.attempt(render, text)


def comment(text: str) -> Markup:
    """Show a marker's words as typed. Only `$maths$` and code in backticks are set."""
    pieces, end, formulas = [], 0, _formulas()
    for found in _SET_IN_COMMENT.finditer(text):
        pieces.append(escape(text[end : found.start()]))
        if found["code"]:
            pieces.append(Markup("<code>{}</code>").format(found["code"]))
        else:
            latex = found["display"] or found["inline"]
            pieces.append(formulas.mathml(latex, bool(found["display"])))
        end = found.end()
    whole = Markup().join([*pieces, text[end:]])
    return Markup('<span style="white-space: pre-wrap">{}</span>').format(whole)


def output(bundle: dict[str, Any], allowance: Allowance | None = None) -> Markup:
    """Show the richest form of a cell's output that is inert, which its HTML is not."""
    allowance = allowance or Allowance()
    if picture := embedded(bundle):
        return Markup('<img src="{}" alt="A figure drawn by this cell">').format(picture)
    if latex := _joined(bundle.get("text/latex")).strip():
        if not (whole := re.fullmatch(r"\$\\displaystyle(.*)\$|([^$]*)", latex, re.S)):
            return markdown(latex, None, allowance)
        formula = whole[1] or whole[2] or ""
        return allowance.attempt(lambda: _formulas().mathml(formula, True), latex)
    if text := _joined(bundle.get("text/markdown")):
        return markdown(text, None, allowance)
    text = _joined(bundle.get("text/plain"))
    return Markup("<pre>{}</pre>").format(text) if text else Markup()


def embedded(bundle: dict[str, Any]) -> str:
    """Return the address of a bundle's picture, which holds the picture itself."""
    for kind in PICTURE_TYPES:
        if content := _joined(bundle.get(kind)):
            if "<" in content:  # SVG, which an output holds as text
                content = base64.b64encode(content.encode(errors="replace")).decode()
            return f"data:{kind};base64,{''.join(content.split())}"
    return ""


def templates_beside(module: str) -> jinja2.Environment:
    """Load a module's `templates` folder. Values are escaped, and a missing one is an error."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(module).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    styles = Path(__file__).with_name("templates") / "maths.css"
    templates.globals["maths_css"] = Markup(styles.read_text(encoding="utf-8"))
    return templates


@cache
def _templates() -> jinja2.Environment:
    templates = templates_beside(__file__)
    templates.filters |= {"markdown": markdown, "comment": comment, "output": output}
    templates.filters |= {"embedded": embedded, "points": "{:g}".format}
    return templates


def _joined(value: object) -> str:
    """A notebook holds a text as one string, or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    return "".join(line for line in lines if isinstance(line, str))


def _formulas() -> "Formulas":
    from tools.course.pages.maths import Formulas

    return Formulas()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("js-default")
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    parser.inline.ruler.before("escape", "environment", _read_environment)
    parser.inline.ruler.before("autolink", "picture_tag", _read_picture_tag)
    blocks = ["paragraph", "reference", "blockquote", "list"]  # which ask it at each of their lines
    parser.block.ruler.before("table", "limits", _watch_the_limits, {"alt": blocks})
    parser.inline.ruler.before("text", "limits", _watch_the_limits)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, _maths_rule)
    parser.add_render_rule("image", _picture_rule)
    return parser


def _watch_the_limits(state: Any, *unused: Any) -> bool:
    """This rule reads nothing. It comes first, so the parser tries it at every step."""
    if time.thread_time() > state.env["deadline"] or len(state.tokens) > _MOST_TOKENS:
        raise OverflowError
    return False


def _shielded(formula: re.Match[str]) -> str:
    """Keep a formula's lines from starting a list or a heading, and its bars from ending a cell."""
    if re.search(r"\n\s*\n", formula[0]):  # a stray dollar sign, or a block that is safe as it is
        return formula[0]
    return re.sub(r"\n *(?=[-+*=])", rf"\g<0>{_LINE_START}", formula[0]).replace("|", _BAR)


def _unshielded(text: str) -> str:
    return text.replace(_LINE_START, "").replace(_BAR, "|")


def _read_environment(state: "StateInline", silent: bool) -> bool:
    """Jupyter sets any environment, with no dollar signs, wherever it starts."""
    if not (found := _ENVIRONMENT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("amsmath", "math", 0).content = found[0]
    state.pos = found.end()
    return True


def _maths_rule(_: Any, tokens: list[Any], index: int, options: Any, env: dict[str, Any]) -> str:
    token = tokens[index]
    return str(env["formulas"].mathml(_unshielded(token.content), token.type != "math_inline"))


class _Tag(HTMLParser):
    def __init__(self, tag: str) -> None:
        super().__init__()
        self.attributes: dict[str, str] = {}
        self.feed(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.attributes = {name: (value or "").strip() for name, value in attrs}


def _read_picture_tag(state: "StateInline", silent: bool) -> bool:
    """Read `<img>`, which is how a student sets a picture's size."""
    found = _PICTURE_TAG.match(state.src, state.pos, state.posMax)
    if not found or "src" not in (attributes := _Tag(found[0]).attributes):
        return False
    if not silent:
        token = state.push("image", "img", 0)
        token.attrs.update(attributes)
        token.content = attributes.get("alt", "")
    state.pos = found.end()
    return True


def _picture_rule(_: Any, tokens: list[Any], index: int, options: Any, env: dict[str, Any]) -> str:
    token = tokens[index]
    address = env["addresses"].get(token.attrs["src"], str(token.attrs["src"]))
    name = address.removeprefix("attachment:")
    attached = env["pictures"].get(name) or env["pictures"].get(unquote(name), {})
    source = address if _EMBEDDED.match(address) else embedded(attached)
    if not source:
        return f"<em>[a picture that is not in the notebook: {escape(address[:80])}]</em>"
    env["allowance"].spend(len(source))
    size = _SIZE.fullmatch(token.attrs.get("width", ""))
    width = f' width="{size[1]}"' if size else ""
    return f'<img src="{escape(source)}" alt="{escape(token.content)}"{width}>'
