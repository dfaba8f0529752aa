"""Open the reader's own copies of the notebooks."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from tools import ROOT
from tools.book import copies
from tools.book.pages import NOTEBOOKS

WORK = ROOT / "work"
_AS_ROOT = """\
You are root, as is usual in a container. To open JupyterLab from outside one, publish its port
(`docker run -p 127.0.0.1:8888:8888 ...`) and type `python3 -m tools lab --ip 0.0.0.0`."""


def describe(report: copies.Report, work: Path) -> str:
    lines = [f"Copied {len(report.added)} new notebooks to {work}."] * bool(report.added)
    if report.refreshed:
        lines.append(
            "The book has changed, so these copies, which you had not edited, are renewed. "
            f"The old ones are in {work / copies.EARLIER}."
        )
        lines += [f"  {copy.relative_to(work)}" for copy in report.refreshed]
    if report.outdated:
        lines.append(
            "These copies hold your edits, and are out of date. The new version is beside each. "
            "Delete or rename it when you have no more need of this reminder."
        )
        lines += [f"  {a.relative_to(work)}  ->  {b.name}" for a, b in report.outdated.items()]
    return "\n".join(lines or [f"Your notebooks are in {work}."])


def command(ip: str | None) -> list[str]:
    # The root is the checkout, so that links to docs/ work.
    words = [sys.executable, "-m", "jupyterlab", "work/welcome.ipynb", f"--notebook-dir={ROOT}"]
    return words + ["--allow-root"] * _is_root() + [f"--ip={ip}"] * bool(ip)


def start(ip: str | None = None) -> int:
    print(describe(copies.refresh(NOTEBOOKS, WORK), WORK), flush=True)
    if _is_root() and not ip:
        print(_AS_ROOT, flush=True)
    with subprocess.Popen(command(ip), cwd=ROOT) as lab:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # JupyterLab handles Ctrl-C itself
        return lab.wait()


def _is_root() -> bool:
    return sys.platform != "win32" and os.geteuid() == 0
