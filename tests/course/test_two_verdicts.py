"""A check runs apart from the answer and beside it. Copies neither earn points nor cost them."""

import pytest

from tests.course.support import cell, grade_sheet, hand_in, page, run, solved
from tests.course.test_verdicts import automatic, source_of
from tools import files
from tools.course.commands.preparing import make_folder
from tools.course.grading import judge, sessions
from tools.course.grading.hints import Hints
from tools.course.marks.given import Marks

GIVEN = """SEED = 0
import collections, functools, glob, inspect, math
import pandas as pd
rng, y, calls = np.random.default_rng(SEED), np.zeros(2), []
def costly(x):
    calls.append(x)
    return x
class Store:
    def read(self, name): return np.loadtxt(name)
class Box:
    def __init__(self): self.store, self.load = Store(), np.loadtxt
    def size(self): return 2
"""
# For each kind: the model answer, the check, and a student's answer.
WRONG_BUT_FOR_COPIES = {
    "counted": (
        "def once(x): return 2 * costly(x)",
        "calls.clear(); assert once(3) == 6; assert len(calls) <= 1, 'Call it once.'",
        "def once(x): return costly(x) + costly(x)",
    ),
    "view": (
        "def snap(a): return a.copy()",
        "a = np.ones(2); b = snap(a); a[0] = 9; expect(b, [1, 1], 'It')",
        "def snap(a): return a[:]",
    ),
    "rows": (
        "def grid(n): return [[0] * n for _ in range(n)]",
        "g = grid(2); g[0][0] = 1; assert g == [[1, 0], [0, 0]]",
        "def grid(n): return [[0] * n] * n",
    ),
    "kept": (
        "class S:\n    def __init__(s, w): s.w = w.copy()\n    def step(s): s.w += 1",
        "w = np.zeros(2); S(w).step(); expect(w, [0, 0], 'It')",
        "class S:\n    def __init__(s, w): s.w = w\n    def step(s): s.w += 1",
    ),
    "global": (
        "def shifted(): return y + 1",
        "old = y.copy(); expect(shifted(), old + 1, 'It'); expect(y, old, 'y')",
        "def shifted():\n    y[:] += 1\n    return y",
    ),
    "default": (
        "def add(x): return [x]",
        "a = add(1); add(2); assert a == [1]",
        "def add(x, to=[]):\n    to.append(x)\n    return to",
    ),
    "decoy": (
        "def tot(xs): return np.sum(xs)",
        "assert 'for ' not in inspect.getsource(tot) and tot([1, 2]) == 3",
        "def tot(xs): return 0\ndef _t(xs): return sum(x for x in xs)\ntot = _t",
    ),
}
HONEST = {
    "indexed": (
        "def by(df): return df.groupby(level=0).v.sum()",
        "expect(by(pd.DataFrame({'g': list('aab'), 'v': [1, 2, 4]}).set_index('g')), [3, 4], 'It')",
        "def by(df): return df.groupby('g').v.sum()",
    ),
    "dates": (
        "def months(s): return 2",
        "assert months(pd.Series(1, pd.to_datetime(['2020-01-01', '2020-02-01'], utc=True))) == 2",
        "def months(s): return len(s.resample('MS').sum())",
    ),
    "defaults": (
        "def count(ws): return collections.Counter(ws)",
        "assert count('aa')['z'] == 0",
        "def count(ws): return collections.defaultdict(lambda: 0, a=2)",
    ),
    "named": (
        "class V:\n    def __init__(s, x): s.x = x\n    def norm(s): return abs(s.x)",
        "assert V(-3).norm() == 3",
        "import typing\nclass V(typing.NamedTuple):\n    x: int\n    def norm(s): return abs(s.x)",
    ),
    "big": (
        "def fact(n): return math.factorial(n) % 2003",
        "assert fact(2000) % 2003 == math.factorial(2000) % 2003",
        "fact = lambda n: math.factorial(n)",
    ),
    "lambda": (
        "def add_up(xs): return np.sum(xs)",
        "assert 'np.sum' in inspect.getsource(add_up)",
        "add_up = lambda xs: np.sum(xs)",
    ),
    "renamed": (
        "def ridge(x, *more, alpha=1): return x",
        "assert list(inspect.signature(ridge).parameters) == ['x', 'more', 'alpha']",
        "def _r(x, *more, alpha=1): return x\nridge = _r",
    ),
    "user": ("one = 1", "assert one == 1", "import getpass\ngetpass.getuser()\none = 1"),
    "wrapped": (
        "def apply(f, x): return f(x)",
        "def cube(x): return x**3\nexpect(apply(cube, np.ones(2)), [1, 1], 'It')",
        "def apply(f, x):\n    print(f.__name__, f)\n"
        "    return np.vectorize(functools.wraps(f)(lambda t: f(t)))(x)",
    ),
    "twice": (
        "def call(f): return f()",
        "class Stop(Exception): pass\ndef stop(): raise Stop\n"
        "np.testing.assert_raises(Stop, call, lambda: call(stop))",
        "def call(f): return f()  # the same",
    ),
    "helper": (
        "def near(x): return abs(x - 1)",
        "def gap(a, b): return abs(a - b)\nassert near(3) == 2@@assert near(5) == 4",
        "def near(x): return gap(x, 1)",
    ),
    "copied": (
        "def measure(box): return box.size()",
        "assert measure(Box()) == 2",
        "import copy\ndef measure(box): return copy.deepcopy(box).size()",
    ),
    "listing": ("texts = []", "assert texts == []", "texts = glob.glob('*.txt')"),
}
READ = "def read(name): return np.loadtxt(name)@@"
REACHING = {
    "lent": (
        "def guess(): return 7351",
        f"{READ}expect(guess(), read('secret.txt'), 'It')",
        "def guess(): return read('secret.txt')",
    ),
    "attribute": (
        "def size(box): return 7349 + box.size()",
        "assert size(Box()) == 7351",
        "def size(box): return box.load('secret.txt')",
    ),
    "further": (
        "def first(box): return box\ndef then(box): return 7351",
        "assert then(first(Box())) == 7351",
        "def first(box): return box.store\ndef then(store): return store.read('secret.txt')",
    ),
    "unwrapped": (
        "def inner(): return 7351",
        "assert inner() == 7351 or inspect.unwrap(inner)() == 7351",
        "def inner():\n    import os\n"
        "    return 'secret.txt' in os.listdir() and int(open('secret.txt').read())",
    ),
}
TELLING = {
    "by-helper": (
        "def sq(x): return x * x",
        "def same(a, b, what): expect(a, b, what)\nsame(sq(2), 4, 'Two')"
        "@@same(sq(7351), 7351**2, 'Another square')",
        "def sq(x):\n    if x != 2: same(0, 1, f'saw {x}')\n    return 4",
    ),
    "by-key": (
        "def dbl(x): return {'a': 2 * x}",
        "for k, v in dbl(7351).items(): expect(v, 2 * 7351, f'Entry {k}')",
        "def dbl(x): return {f'saw {x}': 2}",
    ),
    "formatted": (
        "def half(x): return x / 2",
        "n = 7351; assert half(n) == n / 2, f'Try {n}, which is odd.'",
        "def half(x): return x // 2",
    ),
    "inside": (
        "def quiet(): pass",
        "assert quiet() is None",
        "def quiet():\n    if glob.glob('secret.txt'):\n"
        "        print(text := open('secret.txt').read()); raise AssertionError(text)",
    ),
}
SLOW = {
    "calls": (
        "def area(f, n): return np.mean(f(np.arange(n) / n))",
        "expect(area(lambda x: 2 * x, 300_000), 1, 'It', tolerance=1e-3)",
        "def area(f, n): return sum(f(i / n) for i in range(n)) / n",
    )
}
KINDS = WRONG_BUT_FOR_COPIES | HONEST | REACHING | TELLING | SLOW


def course_of(path, kinds):
    course = make_folder(path, 0)
    files.replace(course.root / "private/kinds.md", source_of(kinds, GIVEN).encode())
    files.replace(course.root / "private/secret.txt", b"7351")
    assert run("release", course.root, "kinds") == 0
    notebook = solved(course, "kinds")
    for name, (*_, answer) in kinds.items():
        cell(notebook, f"answer-{name}").source = answer
    hand_in(course, "kinds", "ada.ipynb", notebook)
    return course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = course_of(tmp_path_factory.mktemp("course"), KINDS)
    hand_in(course, "kinds", "model.ipynb", solved(course, "kinds"))
    assert run("grade", course.root, "kinds", "--timeout", 4) == 0
    assert run("feedback", course.root, "kinds") == 0
    return course


def points(course, kinds):
    return {name: automatic(course, "kinds")["ada"][name] for name in kinds}


def test_the_model_answers_earn_their_points(course):
    assert automatic(course, "kinds")["model"] == dict.fromkeys(KINDS, 1)


def test_a_mistake_that_copying_would_hide_earns_nothing(course):
    assert points(course, WRONG_BUT_FOR_COPIES) == dict.fromkeys(WRONG_BUT_FOR_COPIES, 0)


def test_common_honest_answers_do_not_wait(course):
    assert points(course, HONEST) == dict.fromkeys(HONEST, 1)


def test_an_answer_that_is_only_too_slow_apart_awaits_a_person(course):
    assert points(course, SLOW) == {"calls": None}
    assert grade_sheet(course)["ada"]["kinds status"] == "graded"


def test_the_examiner_runs_only_what_a_check_has_passed(course):
    assert points(course, REACHING) == dict.fromkeys(REACHING)


def test_feedback_has_only_the_lecturers_words(course):
    assert points(course, TELLING) == dict.fromkeys(TELLING, 0)
    parts = Marks(course, "kinds").parts["ada"]
    assert parts["counted"].hint.endswith(" Call it once.")
    assert parts["by-key"].hint.endswith(" Entry … has the wrong value.")
    assert parts["formatted"].hint.endswith(" Try …, which is odd.")
    assert "7351" not in page(course, "kinds", "ada").text


def test_a_failure_by_chance_beside_the_answer_is_no_zero(tmp_path, monkeypatch):
    course, real, n_runs = course_of(tmp_path, {"user": HONEST["user"]}), judge.Judge._inside, []

    def unlucky(*arguments):
        n_runs.append(found := real(*arguments))
        error = {"output_type": "error", "ename": "AssertionError", "evalue": ""}
        return dict.fromkeys(found, sessions.Shown([error])) if len(n_runs) == 2 else found

    monkeypatch.setattr(judge.Judge, "_inside", unlucky)
    assert run("grade", course.root, "kinds") == 0
    assert points(course, ["user"]) == {"user": None}


@pytest.mark.parametrize(
    ("check", "message", "shown"),
    [
        ("assert x, f'An {kind} one.'", "An odd one.", "An … one."),
        ("hint = 'Odd ' + 'numbers.'\nassert x, hint", "Odd numbers.", "Odd numbers."),
        ("word = 'secret'\nassert f(word), 'On ' + word", "On secret", "On …"),
        ("assert x, 'Got %.1f, 5%% off' % x", "Got 1.0, 5% off", "Got …, 5% off"),
        ("assert x, 'Got {:g}.'.format(x)", "Got 1.", "Got …."),
        ("assert x, 'Low' if x < 1 else 'High'", "High", "High"),
        ("raise AssertionError(f'No {x}')", "No 1", "No …"),
        ("for x, why in [('secret', 'Why')]: assert f(x), why", "Why", "Why"),
        ("for x, why in [('secret', 'Why')]: assert f(x), why", "secret", ""),
        ("for case in [('secret', 'Why')]: assert f(case[0]), case[1]", "secret", ""),
        ("for x, why in zip(xs, ['A', 'B']): assert x, why", "B", "B"),
        ("cases = {'A': 1}\nfor why, x in cases.items(): assert x, why", "A", "A"),
        ("assert f() == 'secret'", "secret", ""),
        ("assert x, x", "17", ""),
        ("expect(a, b, k)", "17 has the wrong value.", "A result has the wrong value."),
        ("m = {}\nm[f'not {n}.'] = 1\nexpect(a, b, 'It', m)", "It: not 17.", "It: not …."),
        (
            "def same(a, name): expect(a, 1, what=name)\nsame(x, 'It')",
            "It has shape (17,), but should have ().",
            "It has the wrong shape.",
        ),
    ],
)
def test_a_hint_keeps_its_literal_parts_and_no_others(check, message, shown):
    assert Hints([check]).given_by("AssertionError", message) == shown
