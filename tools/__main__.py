"""Parse a command, then run it inside `.venv`. Until then, only the standard library is used."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from tools import ROOT, environment
from tools.course.commands import arguments as course_arguments
from tools.exams import arguments as exam_arguments

_NEEDS_TEST_TOOLS = {"test", "quick"}
_WORKS_OUTSIDE = {"course", "exam", "benchmark"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tools", description="Build and test the book.")
    commands = parser.add_subparsers(dest="command", required=True)
    book = commands.add_parser("book", help="build the site in _build/html")
    book.add_argument("--only", metavar="PAGE", help="run just this page, such as 03-descent")
    commands.add_parser("test", help="run every check, and build the book")
    commands.add_parser("quick", help="lint and test the library alone")
    lab = commands.add_parser("lab", help="open your own copies of the notebooks in JupyterLab")
    lab.add_argument("--ip", help="the address to listen on; in a container, 0.0.0.0")
    export = commands.add_parser("notebooks", help="export book/ to notebooks/")
    export.add_argument("--only", metavar="PAGE", help="export just this page")
    commands.add_parser("pdf", help="build the book for print, in _build/latex")
    benchmark = commands.add_parser("benchmark", help="measure accuracy, speed and memory")
    benchmark.add_argument("names", nargs="*", help="run just these; see docs/benchmarks.md")
    benchmark.add_argument("--uci", type=Path, help="the folder of UCI sets and their splits")
    benchmark.add_argument("--torch-python", type=Path, help="a Python that has laplace-torch")
    course_arguments.add_to(commands.add_parser("course", help="release and grade assignments"))
    exam_arguments.add_to(commands.add_parser("exam", help="write an exam and its marking scheme"))
    return parser


def _run(arguments: argparse.Namespace) -> int:
    # Each command imports its own modules, which are slow to load.
    match arguments.command:
        case "book":
            from tools.book import site

            return site.preview(arguments.only) if arguments.only else site.build()
        case "notebooks":
            from tools.book import export
            from tools.course.assignments import versions

            return export.write(versions.student, arguments.only)
        case "course":
            from tools.course.commands import dispatch as commands

            return commands.run(arguments)
        case "exam":
            from tools.exams import commands as exam_commands

            return exam_commands.run(arguments)
        case "benchmark":
            from tools.benchmarks import command

            return command.run(arguments.names, arguments.uci, arguments.torch_python)
        case "pdf":
            from tools.book import pdf

            return pdf.build()
        case "lab":
            from tools import lab

            return lab.start(arguments.ip)
        case _:
            from tools import checks

            return checks.library() if arguments.command == "quick" else checks.everything()


def _run_in_venv(arguments: argparse.Namespace) -> int:
    python = environment.prepare(with_test_tools=arguments.command in _NEEDS_TEST_TOOLS)
    command = [str(python), "-m", "tools", *sys.argv[1:]]
    folder, variables = ROOT, environment.variables()
    if arguments.command in _WORKS_OUTSIDE:  # their paths start from where you are
        paths = [str(ROOT), *filter(None, [variables.get("PYTHONPATH")])]
        folder, variables["PYTHONPATH"] = Path.cwd(), os.pathsep.join(paths)
    with subprocess.Popen(command, cwd=folder, env=variables) as child:
        while True:
            try:
                return child.wait()
            except KeyboardInterrupt:
                continue  # The child got the same Ctrl-C, and JupyterLab asks before it stops.


def main() -> int:
    arguments = _parser().parse_args()
    if arguments.command not in _WORKS_OUTSIDE and not os.access(ROOT, os.W_OK):
        sys.exit(f"{ROOT} is read-only. Copy it to a folder of your own, and run this there.")
    try:
        return _run(arguments) if environment.is_active() else _run_in_venv(arguments)
    except OSError as error:
        sys.exit(f"{error}\nMend the cause and run this again.")
    except KeyboardInterrupt:
        print("\nStopped. Run the same command to carry on.", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
