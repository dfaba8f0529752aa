"""Run a sub-command, and say what to do next."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import Timeout

from tools.course import CourseError
from tools.course.store import folder


def run(arguments: argparse.Namespace) -> int:
    try:
        return _run(arguments)
    except (CourseError, OSError) as error:
        print(error, file=sys.stderr)
        return 1


def _run(arguments: argparse.Namespace) -> int:
    # Each command imports its own modules, because nbgrader and Sphinx are slow to load.
    match arguments.action:
        case "create":
            course = folder.create(arguments.folder, arguments.seed)
            print(f"The course is in {course.root}, with the seed {course.seed}.")
            print(f"Next, release one of {', '.join(course.assignments())}.")
        case "figures":
            from tools.course.slides import figures

            count = figures.export(arguments.output, arguments.only)
            print(f"Figures saved in {arguments.output.resolve()}: {count}")
        case "slides":
            from tools.course.slides import build

            decks = build.write(arguments.output, arguments.week)
            print("Open in a browser:", *decks, sep="\n  ")
        case "solve":
            from tools.course.assignments import solutions

            return solutions.solve(arguments.assignment, arguments.seed, arguments.output)
        case "mark":
            from tools.course.commands import actions

            actions.mark(folder.load(arguments.folder), arguments)
        case _:
            from tools.course.commands import actions

            with _alone(course := folder.load(arguments.folder)):
                actions.perform(course, arguments)
    return 0


@contextmanager
def _alone(course: folder.Course) -> Iterator[None]:
    lock = course.lock
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Another command is at work in this course. Waiting for it ...", flush=True)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
