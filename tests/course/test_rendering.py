"""Students' and markers' text appears as it was written, and can do nothing else."""

import base64
import subprocess
import sys
import time

import pytest
from bs4 import BeautifulSoup

from tools import ROOT
from tools.course.pages import rendering

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>x</script></svg>'
ATTACHED = {"my plot.png": {"image/png": ["AA\n", "AA"]}, "b.gif": {"image/gif": "BBBB"}}


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def rows(text):
    """The symbols in each row and column of a formula."""
    formula = parsed(rendering.markdown(text)).math
    cells = [row.find_all("mtd", recursive=False) for row in formula.select("mtr")] or [[formula]]
    return [[c.text.replace("\xa0", " ") for c in row if c.text] for row in cells]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$$1 = 2 \tag{3}$$", [["1=2", "(3)"]]),
        (r"$$1 \tag{$\ast$}$$", [["1", "(*)"]]),
        (r"$$1 \tag{2'}$$", [["1", "(2′)"]]),
        (r"$$1 \tag*{A} \label{eq:a_b}$$", [["1", "A"]]),
        (r"$$1 = 2 \\ 3$$", [["1=2"], ["3"]]),
        (r"$$1 &= 2 \\ &= 3$$", [["1", "=2"], ["=3"]]),
        (r"\begin{equation}1\label{a}\end{equation}", [["1"]]),
        (r"\begin{align}1&=2\nonumber\\3&=4\tag{a}\end{align}", [["1", "=2"], ["3", "=4", "(a)"]]),
        (r"\begin{alignat*}{2}1&=2&3&=4\end{alignat*}", [["1", "=2", "3", "=4"]]),
        (r"\begin{eqnarray}1&=&2\tag{3}\end{eqnarray}", [["1", "=", "2", "(3)"]]),
        (r"$$\begin{split}1&=2\\&=3\tag{4}\end{split}$$", [["1", "=2"], ["=3", "(4)"]]),
        (r"So \begin{cases}1&\text{if $x>0$}\\2\end{cases}", [["1", "if x>0"], ["2"]]),
        (r"$\sum_{\substack{i\\j}}$", [["i"], ["j"]]),
        (r"$\mathbf{w}\boldsymbol\theta\mathbb{E}\operatorname{tr}$", [["𝐰𝜽𝔼tr"]]),
        (r"$f'' + g^{\prime} \mbox{isn't n_eff}$", [["f′′+g′isn’t n_eff"]]),
        (r"$95% + 5\% % a remark$", [["95%+5%"]]),
        (r"$1 \iff 2 \implies 3, \ldots$", [["1⟺2⟹3,..."]]),
        (r"$\eqref{eq:a_b}$", [["(eq:a_b)"]]),
        ("We have\n$$\n1\n=\n2\n+ 3\n- 4\n$$", [["1=2+3−4"]]),
        ("| a |\n|---|\n| $p(a|b)$ |", [["p(a|b)"]]),
    ],
)
def test_maths_keeps_its_symbols_and_its_layout(text, expected):
    assert rows(text) == expected


def test_a_macro_lasts_for_its_own_text_alone():
    defined = r"$\newcommand{\n}[1]{\lVert#1\rVert}\DeclareMathOperator{\tr}{tr}\def\a{\alpha}$"
    used = r"$\n{\a}x\tr A$"
    assert parsed(rendering.markdown(f"{defined} {used}")).select("math")[1].text == "‖α‖xtr\u2061A"
    assert not parsed(rendering.markdown(used)).math


def test_code_is_never_maths():
    source = "$$a|b\n+ c$$\n"
    assert parsed(rendering.markdown(f"```\n{source}```")).code.text == source


@pytest.mark.parametrize(
    "latex",
    [r"\frac{<b>", r"\href{javascript:x}{y}", r"\style{color:red}{x}", r"\def\a{\a}\a", "\ud800"],
    ids=ascii,
)
def test_maths_that_cannot_be_set_is_shown_as_its_source(latex):
    assert parsed(rendering.markdown(f"${latex}$")).code.text == latex


@pytest.mark.parametrize(
    "latex",
    [
        "{" * 9990,
        "[" * 4990 + "]" * 4990 + "}",
        r"\sqrt" * 1900 + " x",
        "x" * 40_000,
        r"\def\a#1{\a{#1#1}}\a x",
        r"\gdef\a#1{\a{#1#1}}\a x",
        r"\def\1#1{\1{#1#1}}\1x",
        r"\newcommand\a[1]{#1#1#1#1}" + r"\a{" * 30 + "x" + "}" * 30,
    ],
    ids=lambda latex: latex[:12],
)
def test_a_monstrous_formula_spoils_only_itself(latex):
    html = parsed(rendering.markdown(f"${latex}$ and ${len(latex)}$"))
    assert html.code.text == latex and html.math.text == str(len(latex))


def test_open_brackets_delay_a_text_once():
    start = time.monotonic()
    html = rendering.markdown(" ".join(f"${'(' * count}$" for count in range(50, 70)))
    assert len(parsed(html).select("code")) == 20 and time.monotonic() - start < 20
    assert parsed(rendering.markdown("$(1234$")).math.text == "(1234"


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>",
        r"$\text{<script>x</script>}$ $\operatorname{<script>}$ $$x\tag{<script>}$$",
        r'$\color{red" onclick="x}y$ $\eqref{a}$',
        '<img src="https://example.org/y.png">',
        "<img src=x onerror=x>",
        '<img src="data:text/html,<script>x</script>">',
        "[y](data:image/svg+xml;base64,AAAA)",
    ],
)
def test_text_neither_runs_nor_fetches(text):
    shown = [rendering.output({f"text/{kind}": text}) for kind in ("latex", "markdown", "plain")]
    for html in (rendering.markdown(text), rendering.comment(text), *shown):
        assert not parsed(html).select("script, [src], [href], [onclick], [onerror]")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<img src="attachment:my plot.png" width=200>', {"width": "200"}),
        ("<IMG WIDTH='50%'\n alt='a > b' SRC=attachment:my%20plot.png />", {"width": "50%"}),
        ('a <img width="30px" src="data:image/png;base64,AAAA" onload="x"> b', {"width": "30"}),
        ('<img src="attachment:my plot.png" width=\'1" onload="x\' style="top: 0">', {}),
        ("![](attachment:my%20plot.png)", {}),
        ("![](attachment:b.gif)", {"src": "data:image/gif;base64,BBBB"}),
    ],
)
def test_a_picture_keeps_only_its_content_and_its_width(text, expected):
    attributes = parsed(rendering.markdown(text, ATTACHED)).img.attrs
    del attributes["alt"]
    assert attributes == {"src": "data:image/png;base64,AAAA"} | expected


def test_svg_is_only_ever_the_source_of_a_picture():
    coded = base64.b64encode(SVG.encode()).decode()
    for content in (SVG, coded):
        bundle = {"image/svg+xml": content}
        attached = rendering.markdown("<img src=attachment:a.svg>", {"a.svg": bundle})
        for html in map(parsed, (attached, rendering.output(bundle))):
            assert html.img["src"] == f"data:image/svg+xml;base64,{coded}" and not html.svg


@pytest.mark.parametrize(
    "text",
    [
        "-1 for the vector\n-0.5 for 2*a*b and t*u",
        "# a   _b_ **c**\n\n    \\* \\\\ <b>&amp; [a](b) `",
        "costs $5 or $10, US$5-$10, or \\$a\\$",
    ],
)
def test_a_comment_appears_as_typed(text):
    [span] = parsed(rendering.comment(text)).find_all()
    assert span.text == text and "pre-wrap" in span["style"]


def test_a_comment_may_hold_maths_and_code():
    html = parsed(rendering.comment("For $5, use `$a$ <b>`: $2*x$ or $$y$$ <i>"))
    assert [code.text for code in html.select("code")] == ["$a$ <b>"]
    assert [maths.get("display") for maths in html.select("math")] == [None, "block"]
    assert html.text == "For $5, use $a$ <b>: 2∗x or y <i>"


def test_an_output_shows_its_richest_inert_form():
    bundle = {
        "image/png": "AAAA",
        "text/latex": ["$\\displaystyle 1\n", "\n", "+ 2$"],
        "text/markdown": ["**a", "**"],
        "text/plain": ["<b>\n", "c"],
        "text/html": "<b>d</b>",
    }
    for tag, text in [("img", ""), ("math", "1+2"), ("strong", "a"), ("pre", "<b>\nc")]:
        assert parsed(rendering.output(bundle)).find(tag).text == text
        del bundle[next(iter(bundle))]
    assert rendering.output(bundle) == ""


@pytest.mark.parametrize("latex", ["x^2", "$$x^2$$", "So $x^2$.", r"\begin{align}x^2\end{align}"])
def test_latex_output_is_set_however_it_is_delimited(latex):
    assert parsed(rendering.output({"text/latex": latex})).msup.text == "x2"


def test_the_parsers_are_imported_only_when_they_are_used():
    program = "import sys, tools.course.pages.rendering; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert not {"markdown_it", "math_core"} & set(loaded)
