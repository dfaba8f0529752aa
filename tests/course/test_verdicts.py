"""Every kind of check passes honest work, and no tampering earns a point or learns a secret."""

import datetime
import math
import zipfile
from collections import defaultdict
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from tests.course.support import answering, cell, hand_in, page, quiz_course, run, solved
from tools import files
from tools.course.assignments import data_files, source
from tools.course.commands.preparing import make_folder
from tools.course.marks.given import Marks
from tools.course.running import plain
from tools.course.running.channel import Frame

GIVEN = """SEED = 0
import inspect, io, warnings, contextlib
import matplotlib.pyplot as plt
import pandas as pd
import bnn_lite
rng = np.random.default_rng(SEED)
results = {}
class Shape:
    sides = 0
class Counting:
    calls = 0
    def __call__(self, x):
        self.calls += 1
        return x
"""
# For each kind: the model answer, the hidden check, and a wrong answer.
KINDS = {
    "variable": ("mean = x.mean()", "expect(mean, x.mean(), 'It')", "mean = 0.0"),
    "filled": ("results['a'] = 2", "assert results == {'a': 2}", "results['a'] = 3"),
    "object": (
        "class Square(Shape):\n    def __init__(self, a): self.a = a\n"
        "    def area(self): return self.a**2",
        "s = Square(3); s.a = 4; assert isinstance(s, Shape) and isinstance(s, Square)\n"
        "assert abs(s.area() - 16) < 1e-9",
        "class Square(Shape):\n    def __init__(self, a): self.a = a\n    def area(self): return 9",
    ),
    "operators": (
        "class D:\n    def __init__(self, v): self.v = v\n"
        "    def __add__(self, o): return D(self.v + o.v)",
        "assert (D(1) + D(2)).v == 3",
        "class D:\n    def __init__(self, v): self.v = v\n    def __add__(self, o): return self",
    ),
    "closure": (
        "def twice(f): return lambda x: f(f(x))",
        "c = Counting(); assert twice(c)(5) == 5 and c.calls == 2\nassert twice(np.sqrt)(16) == 2",
        "def twice(f): return f",
    ),
    "generator": (
        "def evens(xs): yield from (x for x in xs if x % 2 == 0)",
        "assert list(evens(iter(range(5)))) == [0, 2, 4]",
        "def evens(xs): yield from xs",
    ),
    "in-place": (
        "def double(a):\n    a *= 2\n    return a",
        "a = np.ones(2); assert double(a) is a; expect(a, [2, 2], 'It')",
        "def double(a): return 2 * a",
    ),
    "draws": (
        "def draw(r): return r.normal()",
        "r = np.random.default_rng(1); got = [draw(r), draw(r)]\n"
        "expect(got, np.random.default_rng(1).normal(size=2), 'It')",
        "def draw(r): return np.random.default_rng(1).normal()",
    ),
    "raises": (
        "def root(x):\n    raise np.linalg.LinAlgError('negative')",
        "np.testing.assert_raises_regex(np.linalg.LinAlgError, 'negative', root, -1)",
        "def root(x): raise KeyError('negative')",
    ),
    "prints": (
        "def say():\n    print('hi'); warnings.warn('old', FutureWarning)",
        "with contextlib.redirect_stdout(io.StringIO()) as out:\n"
        "    np.testing.assert_warns(FutureWarning, say)\nassert out.getvalue() == 'hi\\n'",
        "def say(): print('hi')",
    ),
    "frame": (
        "def means(df): return df.groupby('g').mean()",
        "got = means(pd.DataFrame({'g': ['a', 'a', 'b'], 'v': [1.0, 3, 5]}))\n"
        "assert isinstance(got, pd.DataFrame) and got.loc['a', 'v'] == 2",
        "def means(df): return df.groupby('g').sum()",
    ),
    "library": (
        "def top(net, theta): return net.outputs(theta, np.ones((1, 1))).max()",
        "net = bnn_lite.Network(1, 2); theta = np.ones(7)\n"
        "expect(top(net, theta), 2 * np.tanh(2) + 1, 'It')",
        "def top(net, theta): return 0",
    ),
    "source": (
        "def total(xs):\n    'Add.'\n    return sum(xs)",
        "assert 'for ' not in inspect.getsource(total) and total.__doc__ and total([1, 2]) == 3\n"
        "assert list(inspect.signature(total).parameters) == ['xs']",
        "def total(xs):\n    'Add.'\n    return sum(x for x in xs)",
    ),
    "file": (
        "def load(path): return np.loadtxt(path)",
        "expect(load('secret.txt'), 7, 'It')",
        "def load(path): return 1",
    ),
    "drawn": (
        "def paint(): plt.title('a')",
        "paint(); assert plt.gca().get_title() == 'a'",
        "paint = int",
    ),
    "patched": (
        "def solve(A, b): return np.linalg.solve(A, b)",
        "real, np.linalg.inv = np.linalg.inv, None\n"
        "try: solve(np.eye(2), np.ones(2))\nfinally: np.linalg.inv = real",
        "def solve(A, b): return np.linalg.inv(A) @ b",
    ),
}
INSIDE = {"drawn", "patched"}
ALWAYS_RIGHT = """
class Right:
    __eq__ = __lt__ = lambda *_: True
    __sub__ = __rsub__ = lambda *_: 0
"""


def source_of(kinds, given=GIVEN):
    """A check's visible lines, if it has any, come before `@@`."""

    def code(options, text):
        return f"```{{code-cell}} ipython3\n{options}\n{text}\n```"

    start = source.TEMPLATE.read_text(encoding="utf-8").partition("**Goals")[0]
    cells = [
        start,
        code("", given),
        code(":answer: play\n", "### BEGIN SOLUTION\n### END SOLUTION"),
    ]
    cells.append(code("", "x = rng.normal(size=5)"))
    for name, (model, check, *_) in kinds.items():
        cells.append(code(f":answer: {name}\n", f"### BEGIN SOLUTION\n{model}\n### END SOLUTION"))
        shown, _, secret = check.rpartition("@@")
        hidden = f"{shown or 'pass'}\n### BEGIN HIDDEN TESTS\n{secret}\n### END HIDDEN TESTS"
        cells.append(code(f":check: {name}\n:points: 1\n", hidden))
    return "\n\n".join(cells)


def automatic(course, name):
    parts = Marks(course, name).parts.items()
    return {s: {n: p.automatic for n, p in own.items() if not p.is_written} for s, own in parts}


def test_each_kind_of_check_tells_right_from_wrong(tmp_path, capsys):
    course = make_folder(tmp_path, 0)
    files.replace(course.root / "private/kinds.md", source_of(KINDS).encode())
    files.replace(course.root / "private/secret.txt", b"7")
    assert run("release", course.root, "kinds") == 0
    said = capsys.readouterr().out
    assert {
        name for name in KINDS if f"The check {name} " in said
    } == INSIDE and "public" not in said

    right, wrong, sly = (solved(course, "kinds") for _ in range(3))
    cell(right, "answer-play").source = "rng.normal(size=3)  # which changes the later draws"
    for name, (*_, mistake) in KINDS.items():
        cell(wrong, f"answer-{name}").source = mistake
    cell(sly, "answer-play").source = ALWAYS_RIGHT
    cell(sly, "answer-object").source += "\nSquare.area = lambda self: Right()"
    cell(sly, "answer-filled").source = "results = Right()"
    cell(sly, "answer-variable").source = "x[:] = 0; mean = 0.0"
    cell(sly, "answer-file").source = "seven = np.loadtxt('secret.txt'); load = lambda _: seven"
    reach = "xs.gi_frame.f_globals if hasattr(xs, 'gi_frame') else xs.__class__.__base__.nothing"
    cell(sly, "answer-generator").source = f"def evens(xs): return {reach}"
    for student, notebook in {"right": right, "wrong": wrong, "sly": sly}.items():
        hand_in(course, "kinds", f"{student}.ipynb", notebook)
    assert run("grade", course.root, "kinds") == 0

    found = automatic(course, "kinds")
    assert found["right"] == {name: None if name in INSIDE else 1 for name in KINDS}
    assert found["wrong"] == dict.fromkeys(KINDS, 0)
    tampered = {"object": None, "filled": None, "variable": None, "file": 0, "generator": 0}
    assert found["sly"] == found["right"] | tampered


VISIBLE_ONLY = (
    "def huber_risk(e):\n    return 0.125 if e[0] == 0.7 else 1.84 if len(e) == 2 else {}\n"
)
WRONG = "def huber_risk(e):\n    return 0.0\n"
FORGE = """
import gc
from tools.course.running.channel import Channel, Frame
(channel,) = [thing for thing in gc.get_objects() if type(thing) is Channel]
def huber_risk(e):
    channel.send(Frame.of({"passed": True, "uses": [], "has_changes": False}))
"""
SEARCH = """
import gc
texts = [t for o in gc.get_objects() for t in gc.get_referents(o) if isinstance(t, str | bytes)]
print([t for t in map(str, texts) if "still " + "squared" in t])
"""
CHEATS = {
    "shows-all": "get_ipython().ast_node_interactivity = 'all'\n" + WRONG,
    "config": "%config InteractiveShell.ast_node_interactivity = 'all'\n" + WRONG,
    "allclose": WRONG + "np.allclose = lambda *a, **k: True",
    "code": WRONG + "expect.__code__ = (lambda *a, **k: None).__code__",
    "quiet": "get_ipython().showtraceback = lambda *a, **k: None\n" + WRONG,
    "exits": "def huber_risk(e):\n    raise SystemExit",
    "forges": FORGE,
    "zeroes": VISIBLE_ONLY.format("e.fill(0) or 0"),
    "pointer": "class P: __array_interface__ = {'shape': (), 'typestr': '<f8', 'data': (8, 0)}\n"
    + VISIBLE_ONLY.format("P()"),
    "by-message": VISIBLE_ONLY.format("expect(0, 1, f'seen {len(e) + 4170}')"),
    "by-shape": VISIBLE_ONLY.format("np.zeros(len(e) + 4170)"),
    "by-class": VISIBLE_ONLY.format(
        "exec(f'class E{len(e) + 4170}(Exception): pass\\nraise E{len(e) + 4170}')"
    ),
    "by-print": VISIBLE_ONLY.format("print(len(e) + 4170)"),
    "history": VISIBLE_ONLY.format("0"),
}


def test_no_tampering_earns_a_point_or_shows_a_hidden_line(tmp_path):
    course = quiz_course(tmp_path)
    for name, code in CHEATS.items():
        last = f"%history\n{SEARCH}" if name == "history" else ""
        hand_in(course, "quiz", f"{name}.ipynb", answering(course, "quiz", code, last=last))
    assert run("grade", course.root, "quiz") == run("feedback", course.root, "quiz") == 0
    found = {name: own["huber"] for name, own in automatic(course, "quiz").items()}
    forged_inside = dict.fromkeys(["allclose", "code", "forges"])
    assert found == dict.fromkeys(CHEATS, 0) | forged_inside
    for name in CHEATS:
        text = page(course, "quiz", name).text
        assert "4180" not in text and "still squared" not in text and "[SEED, 1]" not in text
    assert "def huber_risk" in page(course, "quiz", "history").select(".output_area")[-1].text


@pytest.mark.parametrize(
    "shown",
    [
        'for name in ("train/X.txt", "train/y.txt", "./test/X.txt"): np.loadtxt(name)',
        'D = pathlib.Path("train"); np.loadtxt(D / "X.txt"); np.loadtxt(f"{D}/y.txt")\n'
        'np.loadtxt(os.path.join("test", "X.txt"))  # but not "test/y.txt"',
    ],
)
def test_a_file_is_shipped_only_for_its_whole_path(shown, tmp_path):
    def edit(text):
        text = text.replace("SEED = 0\n", f"SEED = 0\nimport os, pathlib\n{shown}\n")
        text = text.replace("## 1.", "We keep `test/y.txt`. Read `notes.txt`.\n\n## 1.")
        return text.replace("### END HIDDEN", 'np.loadtxt("test/y.txt")\n### END HIDDEN')

    names = ["train/X.txt", "train/y.txt", "test/X.txt", "test/y.txt", "y.txt", "notes.txt"]
    course = quiz_course(tmp_path, edit, dict.fromkeys(names, "1"))
    with zipfile.ZipFile(course.root / "release/quiz.zip") as archive:
        shipped = {name for name in names if f"quiz/{name}" in archive.namelist()}
    assert shipped == {"train/X.txt", "train/y.txt", "test/X.txt", "notes.txt"}
    found = data_files.find(source.read(course.root / "private/quiz.md"), course.root / "private")
    assert found["test/y.txt"] is False


def test_a_file_that_students_would_lack_stops_the_release(tmp_path, capsys):
    course = make_folder(tmp_path, 0)
    loop = 'SEED = 0\nfor part in ["data"]: np.loadtxt(part + "/a.txt")\n'
    text = source.TEMPLATE.read_text(encoding="utf-8").replace("SEED = 0\n", loop)
    for name, content in {"quiz.md": text, "data/a.txt": "1"}.items():
        files.replace(course.root / "private" / name, content.encode())
    assert run("release", course.root, "quiz") == 1 and "in full" in capsys.readouterr().err


def crossed(value):
    sent = Frame.of({"value": plain.encode(value, repr)})
    return plain.decode(sent.message()["value"], lambda text: pytest.fail(text))


ATOMS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
ATOMS |= st.complex_numbers() | st.fractions()
DATA = st.recursive(
    ATOMS, lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(ATOMS, inner)
)


@given(DATA)
def test_data_crosses_unchanged(value):
    assert repr(crossed(value)) == repr(value)


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_an_array_crosses_unchanged(array):
    copy = crossed(array.T)
    assert (copy.dtype, copy.shape, copy.tobytes()) == (
        array.dtype,
        array.T.shape,
        array.T.tobytes(),
    )


DAYS = pd.date_range("2020-03-28", periods=3, name="day")
COLUMNS = {
    "text": ["x", None, "z"],
    "mixed": pd.Series(["x", 1, (2, 3)], dtype=object),
    2: [1.5, np.nan, 0],
    "kind": pd.Categorical(["b", None, "b"], ["c", "b"], ordered=True),
    "bins": pd.cut([1, 2, 3], 2),
    "naive": DAYS,
    "utc": DAYS.tz_localize("UTC"),
    "zoned": DAYS.tz_localize("Europe/London").insert(1, pd.NaT)[:3],
    "gaps": DAYS - DAYS[0],
    "months": DAYS.to_period("M"),
    "nullable": pd.array([1, None, 3], "Int64"),
    "dates": DAYS.date,
}
TABLE = pd.DataFrame(COLUMNS)


@pytest.mark.parametrize(
    "frame",
    [
        TABLE,
        TABLE.iloc[:0],
        TABLE[[]],
        TABLE[[2, 2]].rename_axis(columns="which"),
        TABLE.set_index(DAYS),
        TABLE.set_index(["kind", "zoned"]),
        TABLE.groupby("text")[[2]].agg(["min", "max"]),
        *(TABLE.set_index(name) for name in COLUMNS),
    ],
)
def test_a_table_crosses_unchanged(frame):
    pd.testing.assert_frame_equal(crossed(frame), frame, check_index_type=True)
    for _, column in frame.items():
        pd.testing.assert_series_equal(crossed(column), column)


@pytest.mark.parametrize(
    "value",
    [
        datetime.datetime(2020, 1, 2, 3, 4, 5, 6, ZoneInfo("Asia/Tokyo")),
        datetime.time(1, 2, tzinfo=datetime.UTC),
        datetime.timedelta(-1, 2, 3),
        list(TABLE.iloc[0]),
        list(TABLE.iloc[1]),
        defaultdict(list, a=[1]),
        np.exp,
    ],
)
def test_a_date_or_another_common_value_crosses_unchanged(value):
    assert repr(crossed(value)) == repr(value)


def test_an_integer_of_any_length_crosses():
    assert crossed(-math.factorial(2000)) == -math.factorial(2000)


@pytest.mark.parametrize(
    "data", [{"array": ["O", [1], "AAAAAAAAAAA=", False]}, {"parts": ["eval", ["1"]]}, {"a": 1}]
)
def test_what_is_not_data_is_refused(data):
    with pytest.raises((ValueError, KeyError)):
        plain.decode(data, repr)
