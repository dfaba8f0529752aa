"""Turn students' and markers' Markdown into HTML that needs no network and can run nothing."""

import html
import re
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import tostring

import jinja2
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

PICTURE_TYPES = ("image/png", "image/jpeg")
_EMBEDDED = re.compile(r"data:image/(png|jpeg|gif|webp);base64,")
_SIGN = re.compile(r"(<mo[^>]*>(?:[=(\[,×]|&gt;)</mo>)<mo>([−±])</mo>")
_TIGHT = re.compile(r"<mo[^>]*>([/|])</mo>")
_FUNCTION = re.compile(
    r"(?P<factor></(?:mi|mn|msub|msup|mfrac)>|\)</mo>)?"
    r"<m[io][^>]*>(?P<name>tanh|ln|exp|det|max|min|Pr|sin|cos|sig|sign|tr|Var|Cov)</m[io]>"
    r"(?=(?P<bracket><mo[^>]*>[(\[])?)"
)


def page(template: str, **values: object) -> bytes:
    return _templates().get_template(template).render(values).encode(errors="replace")


def markdown(text: str, pictures: dict[str, Any] | None = None) -> Markup:
    """`pictures` holds a notebook cell's attachments. Tags in the text are shown as text."""
    return Markup(_parser().render(text, {"pictures": pictures or {}}))


def embedded(bundle: dict[str, Any]) -> str:
    """Return the address of a bundle's picture, which holds the picture itself."""
    kinds = [kind for kind in PICTURE_TYPES if kind in bundle]
    return f"data:{kinds[0]};base64,{''.join(map(str, bundle[kinds[0]]))}" if kinds else ""


def templates_beside(module: str) -> jinja2.Environment:
    """Load a module's `templates` folder. Values are escaped, and a missing one is an error."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(module).with_name("templates")),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )


@cache
def _templates() -> jinja2.Environment:
    templates = templates_beside(__file__)
    templates.filters |= {"markdown": markdown, "embedded": embedded, "points": "{:g}".format}
    return templates


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default")
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, _maths_rule)
    parser.add_render_rule("image", _picture_rule)
    return parser


def _maths_rule(_: Any, tokens: list[Any], index: int, *unused: Any) -> str:
    token = tokens[index]
    return _mathml(token.content, "inline" if token.type == "math_inline" else "block")


@cache
def _mathml(latex: str, display: str) -> str:
    known = re.sub(r"\\(begin|end)\{aligned\}", r"\\\1{align*}", latex)
    known = re.sub(r"\\(begin|end)\{equation\*?\}", "", known)
    try:
        tree = convert_to_element(known, display=display)
    except Exception:  # it has an exception for each way of mistyping
        return f"<code>{escape(latex)}</code>"
    # The converter's own serialiser would unescape the student's text along with its entities.
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)
        for unsafe in ("href", "style", "class"):
            element.attrib.pop(unsafe, None)
    return _as_tex_spaces_it(tostring(tree, encoding="unicode", short_empty_elements=False))


def _as_tex_spaces_it(mathml: str) -> str:
    mathml = _SIGN.sub(r'\1<mo form="prefix">\2</mo>', mathml)
    mathml = _TIGHT.sub(r'<mo lspace="0" rspace="0" stretchy="false">\1</mo>', mathml)
    return _FUNCTION.sub(_spaced, mathml)


def _spaced(found: re.Match[str]) -> str:
    left, right = 0.17 if found["factor"] else 0, 0 if found["bracket"] else 0.17
    return f'{found["factor"] or ""}<mo lspace="{left}em" rspace="{right}em">{found["name"]}</mo>'


def _picture_rule(_: Any, tokens: list[Any], index: int, options: Any, env: dict[str, Any]) -> str:
    address = str(tokens[index].attrs["src"])
    attached = env["pictures"].get(unquote(address.removeprefix("attachment:")), {})
    source = address if _EMBEDDED.match(address) else embedded(attached)
    if not source:
        return f"<em>[a picture that is not in the notebook: {escape(address[:80])}]</em>"
    return f'<img src="{escape(source)}" alt="{escape(tokens[index].content)}">'
