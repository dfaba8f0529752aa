"""A submission reaches nothing but its own folder, within limits. Every target is the test's."""

import socket
import subprocess
import sys
import tempfile

import pytest

from tests.course.support import answering, grade_sheet, hand_in, quiz_course, run
from tools import ROOT
from tools.course.grading import sessions
from tools.course.grading.steps import Step
from tools.course.sandbox import boxes as sandbox
from tools.course.sandbox.limits import Limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="tried on Linux only")
SMALL = Limits(seconds=20, memory=2**29, disk=2**24, files=200)


@pytest.fixture(scope="module")
def boxes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("A_SECRET", "from the environment")
        with sandbox.Boxes(SMALL, []) as boxes:
            yield boxes


def cells(boxes, *sources):
    steps = [Step(place, "own", "", source) for place, source in enumerate(sources)]
    return list(sessions.inside(boxes, {}, steps).values())


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


@pytest.mark.parametrize(
    "attempt",
    [
        "open(marker).read()",
        "open(marker, 'a')",
        "open(marker + '.new', 'w')",
        "os.listdir(os.path.dirname(marker))",
        "os.listdir('..')",
        "os.remove(marker)",
        "os.rename(marker, 'mine')",
        "os.truncate(marker, 0)",
        "os.link(marker, 'mine')",
        "os.symlink(marker, 'mine')",
        "os.setxattr(marker, 'user.a', b'b')",
        "os.chown(marker, 1, 1)",
        "os.chmod(marker, 0); os.utime(marker, (0, 0)); open(marker)",
        "open(f'{checkout}/book/assignments/hw1.md')",
        "open(f'/proc/{other}/environ').read()",
        "os.kill(other, 9)",
        "os.setpriority(os.PRIO_PROCESS, other, 5)",
        "import resource; resource.prlimit(other, resource.RLIMIT_NOFILE, (9, 9))",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)",
        "socket.create_connection(('127.0.0.1', port))",
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))",
        "socket.socket(socket.AF_UNIX).connect(local)",
        "socket.socketpair(type=socket.SOCK_DGRAM)",
        "os.fork() or os._exit(0)",
        "import subprocess, sys; subprocess.run([sys.executable, '-V'])",
        "os.memfd_create('unseen')",
    ],
)
def test_nothing_outside_can_be_reached(attempt, boxes, tmp_path):
    (marker := tmp_path / "marker").write_text("marker", encoding="utf-8")
    before = marker.stat()
    with (
        tempfile.TemporaryDirectory() as short,
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_server(f"{short}/s", family=socket.AF_UNIX),
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other,
    ):
        names = {"marker": str(marker), "checkout": str(ROOT), "other": other.pid}
        names |= {"port": server.getsockname()[1], "local": f"{short}/s"}
        _, cell = cells(boxes, f"import os, socket; globals().update({names!r})", attempt)
        assert cell.error["ename"] == "PermissionError" and other.poll() is None
    assert marker.stat() == before and list(tmp_path.iterdir()) == [marker]


def test_the_environment_and_the_folder_are_its_own(boxes):
    cells(boxes, "open('left.txt', 'w').write('x')")
    (cell,) = cells(boxes, "import os; print(os.environ, os.listdir(), os.path.expanduser('~'))")
    assert "from the environment" not in printed(cell) and "left.txt" not in printed(cell)
    assert "bnn_lite-grading" in printed(cell).split()[-1]


@pytest.mark.parametrize(
    ("hog", "limit"),
    [
        ("x = []\nfor _ in range(70): x.append(bytearray(b'x') * 10**7)", "memory"),
        ("open('big', 'wb').write(bytes(2**24 + 2**20))", "disk"),
        ("import tempfile\nf = tempfile.TemporaryFile(); f.write(bytes(2**24 + 2**20))", "disk"),
        ("for n in range(300): open(str(n), 'w').close()", "files"),
        ("import os\nfor _ in range(1500): os.mkdir('d'); os.chdir('d')", "files"),
        (
            "import threading, time\n"
            "for _ in range(70): threading.Thread(target=time.sleep, args=[9]).start()",
            "threads",
        ),
    ],
)
def test_a_cell_past_a_limit_is_stopped_and_the_others_still_run(hog, limit, boxes):
    _, stopped, after = cells(
        boxes, "a = 417", f"import threading; threading.stack_size(2**18)\n{hog}", "print(a)"
    )
    assert limit in stopped.trouble and printed(after) == "417\n"
    assert not [path for path in boxes._root.iterdir() if path.name.startswith("tmp")]


def test_output_is_limited(boxes):
    text, shown = cells(
        boxes,
        "for _ in range(10**5): print('x' * 99)",
        "for _ in range(2000): display('x' * 10**5)",
    )
    assert len(printed(text)) < 101_000 and "left out" in printed(text)
    assert len(str(shown.outputs)) < 21 * 2**20 and "left out" in printed(shown)


@pytest.mark.parametrize(
    "code",
    [
        "%matplotlib notebook\nimport matplotlib.pyplot as plt\nplt.plot(); plt.savefig('a')",
        "import pandas as pd, shutil; pd.DataFrame([1]).to_csv('a'); shutil.copy2('a', 'b')",
        "!ls\n%time x = 1\n%timeit -n1 -r1 x\n%load_ext autoreload\n%autoreload 2\nlen?",
        "import multiprocessing\nwith multiprocessing.Pool(4) as p: assert p.map(abs, [-1]) == [1]",
        "import joblib; assert joblib.Parallel(2)([joblib.delayed(abs)(-1)]) == [1]",
        "import asyncio\nawait asyncio.sleep(0.01)",
        "from tqdm.auto import tqdm\nfor _ in tqdm(range(3)): pass",
        "import bnn_lite\nd = bnn_lite.datasets.load_concrete()\n"
        "bnn_lite.BayesianMLPRegressor(max_cycles=2).fit(d.X[:30], d.y[:30]).predict(d.X[:2])",
    ],
)
def test_ordinary_work_runs(code, boxes):
    (cell,) = cells(boxes, code)
    assert cell.passed, cell


def test_the_probe_tells_a_sandbox_from_none(boxes, tmp_path):
    boxes.prove(tmp_path)
    expected = "read a file outside, and write a file outside, and open a connection, and start"
    with sandbox.Boxes(SMALL, [], False) as none, pytest.raises(sandbox.NoSandbox, match=expected):
        none.prove(tmp_path)
    assert not list(tmp_path.iterdir())


def test_without_a_sandbox_grading_takes_a_flag(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sandbox, "CAN_FORK", False)  # as on Windows
    course, marker = quiz_course(tmp_path / "course"), tmp_path / "marker"
    hand_in(
        course, "quiz", "ada.ipynb", answering(course, "quiz", first=f"open({str(marker)!r}, 'w')")
    )
    assert run("grade", course.root, "quiz") == 1 and not marker.exists()
    assert "WSL" in capsys.readouterr().err
    assert run("grade", course.root, "quiz", "--no-sandbox") == 0 and marker.exists()
    assert grade_sheet(course)["ada"]["quiz automatic"] == "3"
