"""The marking pages and a feedback page, in Chromium."""

import threading

import pytest

from tests.course.support import grade_sheet, graded_course, run, save_rows, table
from tools.course.commands.marking_server import MarkingServer
from tools.course.marks import given as marks


@pytest.fixture
def server(tmp_path):
    with MarkingServer(graded_course(tmp_path), "hw1") as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_a_question_is_marked_beside_its_rubric(server, tab):
    assert server.server_address[0] == "127.0.0.1"
    assert tab.goto(server.address.replace(server.secret, "other")).status == 403
    tab.goto(server.address)
    tab.get_by_role("link", name="symmetry").click()
    assert tab.locator("aside math").count() and tab.locator("section math").count()
    tab.go_back()
    tab.get_by_role("link", name="curves").click()
    assert tab.locator("section").count() == 3 and "rubric" in tab.inner_text("aside")
    assert tab.locator("#student-a img").first.evaluate("picture => picture.naturalWidth")

    points, comment = tab.locator("#student-b input").first, tab.locator("#student-b textarea")
    points.fill("9")
    comment.fill("<b>Better</b>")
    tab.get_by_role("button").click()
    assert "from 0 to 3" in tab.inner_text("[role=alert]")
    assert comment.input_value() == "<b>Better</b>"

    rows = table(sheet := marks.sheet(server.course, "hw1"))
    next(r for r in rows if (r["student"], r["part"]) == ("student-b", "curves"))["points"] = "1"
    save_rows(sheet, rows)
    points.fill("2,5")
    tab.get_by_role("button").click()
    assert "while this page was open" in tab.inner_text("[role=alert]")
    tab.get_by_role("button").click()
    assert tab.inner_text("[role=status]") == "Saved."
    assert grade_sheet(server.course)["student-b"]["hw1 total"] == "13.5"

    with tab.expect_popup() as opened:
        tab.locator("#student-b a").click()
    assert "<b>Better</b>" in opened.value.inner_text("#summary")


def test_feedback_reads_offline(tmp_path, tab):
    course, requests = graded_course(tmp_path), []
    assert run("feedback", course.root, "hw1") == 0
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(address := (course.root / "feedback/student-b/hw1/hw1.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert tab.locator("#summary").bounding_box()["y"] < 200
    assert tab.locator("math[display=block]").first.bounding_box()["height"] > 15
