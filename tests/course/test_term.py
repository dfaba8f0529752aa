"""A term of a made-up class, through the commands alone. The final marks are worked out by hand."""

import nbformat

from tests.course import platforms
from tests.course.support import (
    answering,
    cell,
    grade_sheet,
    page,
    run,
    save_rows,
    table,
    write_csv,
)
from tools.course.assignments import versions
from tools.course.store import folder

# name, e-mail address, Moodle's participant, Canvas's user, Canvas's name
CLASS = {
    "ada": ("Ada King", "ada@example.org", 101, 71, "King, Ada"),
    "sam-1": ("Sam Lee", "sl1@example.org", 102, 72, "Lee, Sam"),
    "sam-2": ("Sam Lee", "sl2@example.org", 103, 73, "Lee, Sam"),
    "zoe": ("Zoë Núñez", "zoe@example.org", 104, 74, "Núñez, Zoë"),
    "bo": ("Bo King", "bo@example.org", 105, 75, "King, Bo"),
}
# These take the first assignment only. Each has a cell, which comes before a right or wrong answer.
UNRULY = {
    "Cy Shows": ("%config InteractiveShell.ast_node_interactivity = 'all'", False),
    "Di Patches": ("np.allclose = lambda *a, **k: True", False),
    "Ed Tidies": ("import shutil; shutil.rmtree({root!r}, ignore_errors=True)", True),
    "Flo Reads": ("%history\nprint(open({root!r} + '/solutions/one.ipynb').read())", False),
    "Gus Empties": ("open({root!r} + '/history.jsonl', 'w')", True),
    "Hal Hoards": ("x = [np.ones(10**7) for _ in range(20)]", True),
}
ON_TIME, LATE = "Monday, 2 March 2020, 4:59 PM", "Tuesday, 3 March 2020, 5:01 PM"


def test_every_final_mark_is_right(tmp_path, capsys):
    root = tmp_path / "course"

    def do(action, *words):
        assert run(action, root, *words) == 0, capsys.readouterr().err

    def work(name, loss="size - 0.5", text="Its slope is bounded.", first=""):
        notebook = answering(course, name, first=first.format(root=str(root)), written=text)
        answer = cell(notebook, "answer-huber")
        answer.source = answer.source.replace("size - 0.5", loss)
        return versions.text(notebook)

    def mark(name, part, **points):
        rows = table(course.sheet(name))
        for who, given in points.items():
            key = ids[who.replace("_", "-")], part
            found = [row for row in rows if (row["student"], row["part"]) == key]
            if not found:
                rows += (found := [{"student": key[0], "part": part}])
            found[0] |= {"points": given, "comment": f"For {who}: $x^2$." * bool(given)}
        save_rows(course.sheet(name), rows)
        do("export")

    do("create", "--seed", 3)
    course = folder.load(root)
    template = (root / "private" / "template.md").read_text(encoding="utf-8")
    lenient = template.replace('expect(huber_risk(errors), wanted, "The risk", mistakes)', "pass")
    (root / "private" / "one.md").write_text(template, encoding="utf-8")
    (root / "private" / "two.md").write_text(lenient, encoding="utf-8")

    # The first is on Moodle. One Sam is late, Zoë has an extension, and Bo sends nothing.
    sent = {"ada": ON_TIME, "sam-1": ON_TIME, "sam-2": LATE, "zoe": LATE, "bo": ""}
    rows = [(n, name, email, sent[who]) for who, (name, email, n, *_) in CLASS.items()]
    unruly = dict(enumerate(UNRULY, start=201))
    rows += [(n, name, f"{n}@example.org", ON_TIME) for n, name in unruly.items()]
    worksheet = write_csv(tmp_path / "Grades-one.csv", platforms.moodle_sheet(rows), "utf-8-sig")
    do("roster", worksheet)
    by_email = {row["ids"]: student for student, row in grade_sheet(course).items()}
    ids = {who: by_email[details[1]] for who, details in CLASS.items()}
    ids |= {str(n): by_email[f"{n}@example.org"] for n in unruly}
    do("release", "one")
    do("deadline", "one", "2020-03-02 17:00", "--per-day", 10)
    do("extend", "one", "Zoe Nunez", "4 March 2020", "--reason", "illness")
    download = {
        "Ada King_101_assignsubmission_file/one.ipynb": work("one", "size"),
        "Sam Lee_102_assignsubmission_file/one.ipynb": work("one", "size**2 / 2"),
        "Sam Lee_103_assignsubmission_file/one.ipynb": work("one"),
        "Zoë Núñez_104_assignsubmission_file/one.ipynb": work("one", text="YOUR ANSWER HERE"),
        "Zoë Núñez_104_assignsubmission_file/answer.pdf": "%PDF",
    }
    for n, (first, is_right) in zip(unruly, UNRULY.values(), strict=True):
        notebook = work("one", "size - 0.5" if is_right else "size", first=first)
        download[f"{unruly[n]}_{n}_assignsubmission_file/one.ipynb"] = notebook
    downloaded = platforms.zip_up(tmp_path / "STAT_451_2026_S1-One-8812.zip", download)
    do("grade", "one", downloaded, "--memory", 1)
    assert f"Nothing from: {ids['bo']}" in capsys.readouterr().out
    assert grade_sheet(course)[ids["zoe"]]["one total"] == ""
    mark("one", "outliers", ada="2", sam_1="1", sam_2="2", zoe="1,5")
    mark("one", "outliers", **dict.fromkeys(map(str, unruly), "1"))
    assert grade_sheet(course)[ids["202"]]["one total"] == ""  # it passes beside the patch
    mark("one", "huber", ada="2", sam_1="1", **{"202": "0"})
    mark("one", "huber", sam_1="")
    other = write_csv(tmp_path / "other.csv", platforms.moodle_sheet([(9, *rows[0][1:])]))
    assert run("handback", root, "one", other) == 1
    do("handback", "one", worksheet)

    first = {"ada": 2 + 2, "sam-1": 0 + 1, "sam-2": 3 + 2 - 2 * 0.1 * 5, "zoe": 3 + 1.5}
    others = {201: 0 + 1, 202: 0 + 1, 203: 3 + 1, 204: 0 + 1, 205: 3 + 1, 206: 3 + 1}
    returned = root / "handback" / "one"
    assert platforms.moodle_takes_grades(returned / "Grades-one.csv") == {
        **{CLASS[who][2]: points for who, points in first.items()},
        **others,
    }
    first |= {str(n): points for n, points in others.items()}
    filled, original = platforms.cells(returned / "Grades-one.csv"), platforms.cells(worksheet)
    assert [row[:4] + row[5:] for row in filled] == [row[:4] + row[5:] for row in original]
    pages = platforms.moodle_takes_files(returned / "feedback.zip")
    assert set(pages) == {101, 102, 103, 104, *unruly}
    assert not [n for n, text in pages.items() if "still squared" in text and n != 102]
    assert "pulls no harder" not in pages[204] and "more than 1 GB of memory" in pages[206]
    assert "For sam_1" in pages[102] and "For sam_2" in pages[103] and "2 days late" in pages[103]
    assert "overruled" in pages[101] and "overruled" not in pages[102]
    assert "illness" not in pages[104]

    # The second is on Canvas. Ada and Bo are a pair, a Sam resubmits, and a check is corrected.
    rows = [(sortable, user, email) for _, email, _, user, sortable in CLASS.values()]
    items = {"two (41)": "10.00", "Capstone (42)": "40.00"}
    gradebook = write_csv(tmp_path / "Grades.csv", platforms.canvas_sheet(rows, items))
    do("roster", gradebook)
    do("release", "two")
    do("deadline", "two", "2020-04-06 17:00", "--per-day", 20)
    do("pair", "two", "Bo King", "ada@example.org")
    download = {
        "kingada_71_9001_two.ipynb": work("two"),
        "leesam_72_9002_two.ipynb": work("two", "size"),
        "leesam_73_9003_two.ipynb": work("two", "size"),
        "núñezzoë_LATE_74_9004_two.ipynb": work("two"),
    }
    do("grade", "two", platforms.zip_up(tmp_path / "submissions.zip", download))
    mark("two", "outliers", ada="1", sam_1="0", sam_2="2", zoe="2")
    do("feedback", "two")
    assert "Score: 5 / 5" in page(course, "two", ids["sam-2"]).text

    (root / "private" / "two.md").write_text(template, encoding="utf-8")
    do("release", "two")
    again = {"leesam_72_9005_two-1.ipynb": work("two", text="Better.")}
    do("grade", "two", platforms.zip_up(tmp_path / "submissions (1).zip", again))
    assert "Score: 2 / 5" in page(course, "two", ids["sam-2"]).text
    assert run("handback", root, "two", gradebook) == 1
    assert "out of 10" in capsys.readouterr().err
    do("handback", "two", gradebook, "--scale")
    report = capsys.readouterr().out
    assert "when was it sent?" in report and "resubmitted since it was marked" in report
    unreviewed = page(course, "two", ids["sam-1"]).text
    assert "not final" in unreviewed and "For sam_1" not in unreviewed
    assert grade_sheet(course)[ids["sam-1"]]["two total"] == ""
    do("sent", "two", "2020-04-06 23:00", "zoe@example.org")
    assert not (root / "handback" / "two").exists()
    mark("two", "outliers", sam_1="1.5")
    do("adjust", "two", "Bo King", "-0.5", "missed the viva")
    do("handback", "two", gradebook, "--scale")

    second = {"ada": 4, "bo": 4 - 0.5, "sam-1": 3 + 1.5, "sam-2": 0 + 2, "zoe": 5 - 0.2 * 5}
    returned = root / "handback" / "two"
    assert platforms.canvas_takes_grades(returned / "Grades.csv", "two (41)") == {
        CLASS[who][3]: 2 * points for who, points in second.items()
    }
    filled, original = platforms.cells(returned / "Grades.csv"), platforms.cells(gradebook)
    assert [row[:-1] for row in filled] == [row[:5] for row in original]
    notebooks = platforms.canvas_takes_files(returned / "feedback.zip")
    assert set(notebooks) == {(71, 9001), (72, 9005), (73, 9003), (74, 9004)}
    notebook = nbformat.reads(notebooks[72, 9005].decode(), 4)
    nbformat.validate(notebook)
    assert "Score: 4.5" in notebook.cells[0].source and "HIDDEN" not in str(notebook)

    do("add", "capstone", 40)
    third = {"ada": 31, "sam-1": 22, "sam-2": 0, "zoe": 38.5, "bo": 27}
    mark("capstone", "whole", **{who.replace("-", "_"): str(n) for who, n in third.items()})
    do("handback", "capstone", gradebook)
    assert platforms.canvas_takes_grades(
        root / "handback/capstone/Grades.csv", "Capstone (42)"
    ) == {CLASS[who][3]: points for who, points in third.items()}

    sheet = grade_sheet(course)
    assert len(sheet) == len(CLASS) + len(UNRULY)
    for name, expected in {"one": first, "two": second, "capstone": third}.items():
        totals = {who: sheet[student][f"{name} total"] for who, student in ids.items()}
        assert {who: float(total) for who, total in totals.items() if total} == expected
    assert sheet[ids["bo"]]["one status"] == "no submission"
    assert "missed the viva" in sheet[ids["bo"]]["two notes"]
