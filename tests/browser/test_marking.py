"""The marking pages and a feedback page, in Chromium. Nobody's work is lost, or replaced unseen."""

import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.course.support import grade_sheet, graded_course, run, save_rows, table
from tools.course.commands.marking_server import MarkingServer
from tools.course.marks.given import Mark, Marks

OLD = "The right rule, but no numbers."
expect.set_options(timeout=30_000)


@pytest.fixture
def course(tmp_path):
    return graded_course(tmp_path)


@contextmanager
def serving(course):
    with MarkingServer(course, "hw1") as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def server(course):
    with serving(course) as server:
        yield server


def enter(tab, student="student-b", **fields):
    for name, text in fields.items():
        tab.locator(f"#{student} [name={name}]").fill(text)
    tab.get_by_role("button", name="Save all").click()


def saved(tab):
    expect(tab.get_by_role("status")).to_contain_text("Saved.")


def recorded(course, student="student-b"):
    with course.lock:
        return Marks(course, "hw1").get(student, "curves").said


def colleague_gives(course, points, comment):
    with course.lock:
        given = Marks(course, "hw1")
        version = given.parts["student-b"]["curves"].version
        given.give({("student-b", "curves"): Mark(points, comment, version)}, "")


def test_a_question_is_marked_beside_its_rubric(course, server, tab):
    assert server.server_address[0] == "127.0.0.1"
    assert tab.goto(server.address.replace(server.secret, "other")).status == 403
    assert tab.goto(server.address + "nothing").status == 404
    tab.goto(server.address)
    tab.get_by_role("link", name="symmetry").click()
    assert tab.locator("aside math").count() and tab.locator("section math").count()
    tab.go_back()
    tab.get_by_role("link", name="curves").click()
    assert tab.locator("section").count() == 3 and "rubric" in tab.inner_text("aside")
    assert tab.locator("#student-a img").first.evaluate("picture => picture.naturalWidth")
    enter(tab, points="2,5", comment="<b>2*a*b</b>\n-1 for $x^2$")
    saved(tab)
    assert tab.evaluate("scrollY") > 300 and tab.locator("#student-b .preview math").count()
    assert grade_sheet(course)["student-b"]["hw1 total"] == "13.5"
    with tab.expect_popup() as opened:
        tab.locator("#student-b a").click()
    assert "<b>2*a*b</b>\n-1 for" in opened.value.inner_text("#summary")


def test_a_typo_hides_no_conflict_and_loses_nothing(course, server, tab):
    tab.goto(server.address + "curves")
    colleague_gives(course, 2, "Theirs.")
    enter(tab, points="0,5")
    enter(tab, "student-a", points="7", comment="Kept.")
    expect(tab.locator("#student-a [role=alert]")).to_contain_text("from 0 to 3")
    expect(tab.locator("#student-a [name=points]")).to_have_attribute("aria-invalid", "true")
    enter(tab, "student-a", points="1")
    expect(tab.get_by_role("status")).to_have_text("Not saved yet: 1.")
    expect(tab.locator("#student-b [role=alert]")).to_contain_text("Theirs.")
    assert (recorded(course, "student-a"), recorded(course)) == ((1, "Kept."), (2, "Theirs."))
    tab.get_by_role("button", name="Replace it with mine").click()
    saved(tab)
    assert recorded(course) == (0.5, "Theirs.")


def test_a_comment_leaves_a_colleagues_points_and_yields_to_their_comment(course, server, tab):
    tab.goto(server.address + "curves")
    rows = table(sheet := course.sheet("hw1"))
    save_rows(sheet, [row | {"points": "2"} if row["comment"] == OLD else row for row in rows])
    enter(tab, comment="Mine.")
    saved(tab)
    assert recorded(course) == (2, "Mine.") and tab.input_value("#student-b [name=points]") == "2"
    colleague_gives(course, 2, "Moderated.")
    enter(tab, comment="Mine, again.")
    tab.get_by_role("button", name="Keep that").click()
    assert recorded(course) == (2, "Moderated.") == (2, tab.input_value("#student-b textarea"))


def test_leaving_saves_and_back_restores_nothing_old(course, server, tab):
    tab.goto(server.address + "curves")
    tab.locator("#student-b textarea").fill("A first thought")
    tab.get_by_role("link", name="hw1").click()
    tab.wait_for_url(server.address)
    assert recorded(course) == (0.5, "A first thought")
    colleague_gives(course, 2.5, "Moderated.")
    tab.go_back()
    expect(tab.locator("#student-b textarea")).to_have_value("Moderated.")
    enter(tab, "student-a", points="1")
    saved(tab)
    assert recorded(course) == (2.5, "Moderated.")


@pytest.mark.parametrize("is_closed", [False, True])
def test_what_is_typed_while_the_server_is_down_is_saved_when_it_returns(course, tab, is_closed):
    with serving(course) as server:
        tab.goto(address := server.address + "curves")
    enter(tab, points="3")
    expect(tab.get_by_role("status")).to_contain_text("not running")
    if is_closed:
        tab, closed = tab.context.new_page(), tab
        closed.close()
    with serving(course):
        if is_closed:
            tab.goto(address)
        saved(tab)
    assert recorded(course) == (3, OLD)


def test_a_mark_is_saved_even_if_another_sheet_stops_the_export(course, server, tab):
    assert run("add", course.root, "capstone", 40) == 0
    save_rows(sheet := course.sheet("capstone"), [r | {"points": "many"} for r in table(sheet)])
    tab.goto(server.address + "curves")
    enter(tab, points="3")
    expect(tab.get_by_role("status")).to_contain_text("Saved. grades.csv is behind")
    assert recorded(course) == (3, OLD)


def test_a_pairs_second_copy_takes_no_mark(course, server, tab):
    tab.goto(server.address + "curves")
    assert run("pair", course.root, "hw1", "student-a", "student-b") == 0
    enter(tab, points="3")
    expect(tab.get_by_role("alert")).to_contain_text("no longer counts")
    tab.get_by_role("button", name="Discard my change").click()
    tab.reload()
    assert "does not count" in tab.inner_text("#student-b") and recorded(course) == (0.5, OLD)
    assert not tab.locator("#student-b input").count()
    tab.goto(server.address + "curves/student-b")
    assert "does not count" in tab.inner_text("body") and "Score: 11.5" in tab.inner_text("body")


def test_a_resubmission_has_no_total_until_it_has_been_looked_at(course, server, tab):
    Marks(course, "hw1").give({("student-b", "curves"): Mark(0.5, OLD, "v-earlier")}, "")
    tab.goto(server.address + "curves")
    enter(tab, comment="Only a comment.")
    saved(tab)
    assert grade_sheet(course)["student-b"]["hw1 total"] == ""
    tab.locator("#student-b").get_by_label("The mark stands").check()
    expect(tab.locator("#student-b .outdated")).to_be_hidden()
    assert grade_sheet(course)["student-b"]["hw1 total"] == "11.5"


def test_feedback_reads_offline(course, tab):
    requests = []
    assert run("feedback", course.root, "hw1") == 0
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(address := course.feedback("hw1", "student-b").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert tab.locator("#summary").bounding_box()["y"] < 200
    assert tab.locator("math[display=block]").first.bounding_box()["height"] > 15
