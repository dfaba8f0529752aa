"""Right answers earn points, and wrong ones fail where the student can see it.

Each case is tried in this process, which is quickest, and a few go through `grade` too.
"""

import importlib
import re
from functools import cache

import pytest
from nbformat.v4 import new_code_cell

from tests.course.cases.running import Trial
from tests.course.cases.slips import slips
from tests.course.support import (
    cell,
    feedback_on,
    hand_in,
    handout,
    new_course,
    page,
    run,
    secrets,
    solved,
    squeezed,
    table,
)
from tools.course.assignments import cells, source, versions
from tools.course.grading import copying
from tools.course.intake import records
from tools.course.marks import results
from tools.course.marks.given import Marks

SOURCES = {**source.public(), "template": source.TEMPLATE}
each_assignment = pytest.mark.parametrize("name", source.public())


def cases(name):
    return importlib.import_module(f"tests.course.cases.{name}")


@cache
def trial(name, seed=1):
    return Trial(SOURCES[name], seed)


def independent(mistakes):
    """Return as many as can share a submission, with no answer or lost check in common."""
    kept = []
    for new in mistakes:
        if all(new.answer != old.answer and not new.loses.keys() & old.loses for old in kept):
            kept.append(new)
    return kept


@each_assignment
def test_the_solution_and_a_different_one_pass_under_any_seed(name):
    assert set(cases(name).DIFFERENT) == set(trial(name).solutions)
    for seed in (1, 2, 3):
        assert trial(name, seed).failures({}) == {}
        assert trial(name, seed).failures(cases(name).DIFFERENT) == {}


@each_assignment
def test_each_mistake_loses_its_own_points_and_shows_its_hint_before_grading(name):
    points = source.read(SOURCES[name]).points("check")
    for mistake in cases(name).WRONG:
        answers = {mistake.answer: mistake.made_in(trial(name).solutions[mistake.answer])}
        graded, seen = trial(name).failures(answers), trial(name).failures(answers, hidden=False)
        assert {check: points[check] for check in graded} == mistake.loses, mistake
        assert set(seen) == set(mistake.loses) - set(mistake.unseen), mistake
        assert mistake.hint in graded[next(iter(mistake.loses))], mistake


@each_assignment
def test_a_copy_of_the_solutions_code_is_noticed(name):
    model, copy = (versions.master(source.read(SOURCES[name])) for _ in range(2))
    for part in copy.cells:
        part.source = re.sub(r" *### (BEGIN|END) SOLUTION", "", part.source)
    found = copying.find({"copy": copy.cells}, versions.cleared(model).cells, {"it": model.cells})
    assert copying.Likeness(copying.ALL_CODE, ["copy"], "it") in found


@pytest.mark.parametrize("name", SOURCES)
def test_no_slip_of_the_pen_passes_the_visible_checks_and_fails_the_hidden(name):
    assert trial(name).failures({}) == {}
    unseen = []
    for answer, checks in trial(name).checks_of.items():
        n_seen = 0
        for change, code in slips(trial(name).solutions[answer]):
            if any(trial(name).failures({answer: code}, [one], hidden=False) for one in checks):
                n_seen += 1
            elif trial(name).failures({answer: code}, checks):
                unseen.append(f"{answer}: {change}")
        assert n_seen, answer
    assert not unseen


@each_assignment
def test_grading_gives_right_wrong_and_missing_answers_their_points_and_hints(name, tmp_path):
    assignment = source.read(SOURCES[name])
    full, mistakes = assignment.points("check"), independent(cases(name).WRONG)
    assert len(mistakes) >= 3
    course = new_course(tmp_path, 271828, name)  # `release` refuses a solution that fails
    assert any("\nSEED = 271828" in f"\n{c.source}" for c in handout(course, name).cells)

    different, wrong = solved(course, name), solved(course, name)
    for answer, code in cases(name).DIFFERENT.items():
        cell(different, f"answer-{answer}").source = code.strip()
    for check in [c for c in different.cells if cells.role(c) == "check"]:
        # Students try things out on a check's own variables and functions.
        played = new_code_cell(check.source.partition("\n")[2].replace("def ", "def unused_"))
        different.cells.insert(different.cells.index(check) + 1, played)
    for mistake in mistakes:
        answer = cell(wrong, f"answer-{mistake.answer}")
        answer.source = mistake.made_in(answer.source)
    hand_in(course, name, "different.ipynb", different)
    hand_in(course, name, "wrong.ipynb", wrong)
    hand_in(course, name, "untouched.ipynb", handout(course, name))

    assert run("grade", course.root, name, "--timeout", 120) == 0
    found = records.load(course, name)
    assert all(record.status == "graded" for record in found.values()), found
    scores = {s: result.scores for s, result in results.work_out(Marks(course, name)).items()}
    assert scores["different"].checks == full
    assert set(scores["different"].unmarked) == set(assignment.points("written"))
    untouched = scores["untouched"]
    assert set(untouched.checks.values()) == set(untouched.written.values()) == {0}
    lost = {check: 0 for mistake in mistakes for check in mistake.loses}
    assert scores["wrong"].checks == full | lost

    alike = table(course.root / f"marks/{name}-alike.csv")
    assert not [row for row in alike if "different" in row["students"] and "code" in row["part"]]
    assert not [row for row in alike if "untouched" in row["students"]]

    assert run("feedback", course.root, name) == 0
    html = page(course, name, "wrong")
    for mistake in mistakes:
        assert mistake.hint in feedback_on(html, next(iter(mistake.loses)))
    shown = squeezed(page(course, name, "untouched").text)
    assert not [line for line in secrets(assignment) if line in shown]
