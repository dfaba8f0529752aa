"""Right answers earn points, and wrong ones fail where the student can see it.

A kernel costs seconds, so each case is tried in this process, and a few go through nbgrader too.
"""

import importlib
from functools import cache

import pytest

from tests.course.cases.running import Trial
from tests.course.cases.slips import slips
from tests.course.support import (
    cell,
    feedback_on,
    hand_in,
    handout,
    new_course,
    page,
    secrets,
    solved,
    squeezed,
)
from tools.course.assignments import source
from tools.course.commands import update
from tools.course.grading import runs as grading
from tools.course.intake import records
from tools.course.marks import results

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
def test_nbgrader_gives_right_wrong_and_missing_answers_their_points_and_hints(name, tmp_path):
    assignment = source.read(SOURCES[name])
    full, mistakes = assignment.points("check"), independent(cases(name).WRONG)
    assert len(mistakes) >= 3
    course = new_course(tmp_path, 271828, name)  # `release` refuses a solution that fails
    assert any("\nSEED = 271828" in f"\n{c.source}" for c in handout(course, name).cells)

    different, wrong = solved(course, name), solved(course, name)
    for answer, code in cases(name).DIFFERENT.items():
        cell(different, f"answer-{answer}").source = code.strip()
    for mistake in mistakes:
        answer = cell(wrong, f"answer-{mistake.answer}")
        answer.source = mistake.made_in(answer.source)
    hand_in(course, name, "different.ipynb", different)
    hand_in(course, name, "wrong.ipynb", wrong)
    hand_in(course, name, "untouched.ipynb", handout(course, name))

    assert grading.grade(course, name, [], timeout=120) == []
    found = records.load(course, name)
    assert all(record.status == "graded" for record in found.values()), found
    scores = {student: results.scores(course, name, student) for student in found}
    assert scores["different"].checks == full
    assert set(scores["different"].unmarked) == set(assignment.points("written"))
    untouched = scores["untouched"]
    assert set(untouched.checks.values()) == set(untouched.written.values()) == {0}
    lost = {check: 0 for mistake in mistakes for check in mistake.loses}
    assert scores["wrong"].checks == full | lost

    update.write_feedback(course, name)
    html = page(course, name, "wrong")
    for mistake in mistakes:
        assert mistake.hint in feedback_on(html, next(iter(mistake.loses)))
    shown = squeezed(page(course, name, "untouched").text)
    assert not [line for line in secrets(assignment) if line in shown]
