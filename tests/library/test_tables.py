"""`read_table`, on files as people save them."""

import importlib
import io
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from bnn_lite.tables import read_table

RNG = np.random.default_rng(0)
CLEAN = pd.DataFrame(RNG.normal(20, 30, (40, 3)).round(2), columns=["größe", "t (°C)", "yield"])
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
EUROPEAN = CLEAN.to_csv(index=False, sep=";", decimal=",", lineterminator="\n")
SITES = CLEAN.assign(site=["Ispra", "Mol"] * 20).to_csv(index=False)
DAYS = pd.Series(pd.date_range("2023-12-20", periods=40)).sample(frac=1, random_state=0)


@pytest.fixture
def read(tmp_path):
    def run(content, target="yield", **settings):
        path = tmp_path / "my table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, target, **settings)

    return run


def assert_clean(table, expected=CLEAN):
    found = table.X.assign(**{"yield": table.y})
    pd.testing.assert_frame_equal(found, expected.reset_index(drop=True), check_exact=True)


def with_column(name, values):
    return CLEAN.assign(**{name: values}).to_csv(index=False)


def as_line(values):
    return ",".join(f"{value:.2f}" for value in values) + "\n"


def workbook(number_format="General", **sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes"])
    for name, frame in sheets.items():
        sheet = book.create_sheet(name)
        for row in [["Trial 3"], [], list(frame), *frame.to_numpy().tolist()]:
            sheet.append([None, *row])
        for cell in sheet["B"]:
            cell.number_format = number_format
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(TEXT, id="clean"),
        pytest.param(EUROPEAN, id="semicolons and decimal commas"),
        pytest.param(TEXT.replace(",", ";"), id="semicolons and decimal points"),
        pytest.param(CLEAN.to_csv(index=False, decimal=","), id="quoted decimal commas"),
        pytest.param(TEXT.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(EUROPEAN.replace("\n", "\r\n").encode("cp1252"), id="Windows"),
        pytest.param(TEXT.replace(",", "\t").encode("utf-16"), id="Excel's Unicode text"),
        pytest.param(TEXT.replace("\n", "\r"), id="old Macintosh"),
        pytest.param("Trial 3, yield\n\n" + TEXT, id="title"),
        pytest.param("sep=;\nyield;;\n;;\n" + EUROPEAN + ";;\n\n", id="padded title and rows"),
        pytest.param(TEXT.replace("\n", ",\n").replace(",", " , "), id="spaces, trailing commas"),
        pytest.param(TEXT.replace("\n", "\ncm,[K],kg/m2\n", 1), id="units"),
        pytest.param(EUROPEAN.replace("\n", "\n1/s;-;%\n", 1), id="odd units"),
        pytest.param(TEXT + "Total," + as_line(CLEAN.sum()[1:]), id="totals"),
        pytest.param(TEXT.replace("yield", "YIELD "), id="the target in capitals"),
        pytest.param(TEXT.replace("-", "\N{MINUS SIGN}"), id="typeset minus signs"),
        pytest.param(
            CLEAN.to_csv(index=False, decimal=",").replace('","', '", "'), id="spaces before quotes"
        ),
    ],
)
def test_a_file_reads_as_the_clean_one_does(read, content):
    assert_clean(read(content))


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        (
            with_column("site", ["Ispra", ""] * 20),
            "'site' holds words, such as 'Ispra'.*IGNORE",
            {"ignore": ["site"]},
        ),
        (with_column("day", "01.02.2020"), "'day' holds.*IGNORE", {"ignore": ["day"]}),
        (with_column("run", range(40)), "'run' looks like a serial.*IGNORE", {"ignore": ["run"]}),
        (with_column("plotID", 7), "'plotID' looks like a serial", {"ignore": ["plotID"]}),
        (CLEAN.to_csv(), "'column 1' looks like a serial", {"ignore": ["column 1"]}),
        (TEXT + "1.5,tbd,2.5\n", r"t \(°C\).*tbd. on line 42", {"skip_lines": [42]}),
        (TEXT + "Source: the lab\n", "Line 42 has 1 cells.*SKIP_LINES", {"skip_lines": [42]}),
        (TEXT.replace("\n", "\ncm,3,kg\n", 1), "'cm' on line 2.*SKIP_LINES", {"skip_lines": [2]}),
        (TEXT.replace("\n", "\n<1,<2,ND\n", 1), "'<1' on line 2", {"skip_lines": [2]}),
        (TEXT + "Total,1,2\n", "'Total' on line 42", {"skip_lines": [42]}),
        (TEXT + "1,2,3\0\n", "Line 42 holds a null", {"skip_lines": [42]}),
        (TEXT.encode("utf-16-le"), "ENCODING", {"encoding": "utf-16-le"}),
        (TEXT + as_line(CLEAN.sum()), "Line 42 looks like the sum", {"skip_lines": [42]}),
        (TEXT + "\n" + as_line(CLEAN.mean()), "Line 43 looks like the mean", {"skip_lines": [43]}),
        (
            "a,yield\n" + "1,2\n" * 12 + TEXT,
            r"another.*range\(14\)",
            {"skip_lines": list(range(1, 14))},
        ),
    ],
    ids=range(15),
)
def test_a_message_names_the_cause_and_a_setting_that_mends_it(read, content, message, remedy):
    with pytest.raises(ValueError, match=message) as refusal:
        read(content)
    assert refusal.value.settings == remedy
    assert_clean(read(content, **remedy))


@pytest.mark.parametrize(
    ("cell", "decimal", "value"),
    [
        ("1,234", ",", 1.234),
        ("1,234", ".", 1234),
        ("1.234", ",", 1234),
        ("1.234", ".", 1.234),
    ],
)
def test_a_doubtful_mark_is_never_guessed(read, cell, decimal, value):
    content = "a;yield\n" + f"{cell};5\n" * 12
    with pytest.raises(ValueError, match="DECIMAL"):
        read(content)
    assert set(read(content, decimal=decimal).X["a"]) == {value}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"PK\x03\x04", "workbook"),
        ("", "No line has the heading"),
        (TEXT.replace("yield", "harvest"), "No line has the heading 'yield'(.|\n)*harvest"),
        (EUROPEAN.replace(";", ","), "Line 2 has 6 cells for 3 headings"),
        (TEXT.replace("größe", "t (°C)"), "repeated"),
        (EUROPEAN + "1.5;2;3\n", "DECIMAL"),
        (TEXT + '"1,234",2,3\n', "'1,234' in 'größe' on line 42.*DECIMAL"),
        (with_column("a", ["ND"] * 30 + list(range(10))), "'ND' on line 2"),
        (with_column("yield", ""), "the target and an input must be left"),
        (b"\xd0\xcf\x11\xe0", r"old \.xls"),
        ("a,yield\n", "no rows"),
        ("a,yield\n1.5,2\n", "needs 10 rows"),
    ],
    ids=range(12),
)
def test_a_file_that_cannot_be_read_is_refused(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    "notes", [{20: '"about'}, {20: '"about', 30: '5" pipe'}, {20: '"', 21: '"'}]
)
def test_a_stray_quotation_mark_does_not_swallow_rows(read, notes):
    heading, *lines = TEXT.splitlines()
    content = f"{heading},notes\n"
    content += "".join(f"{line},{notes.get(n, 'ok')}\n" for n, line in enumerate(lines, start=2))
    with pytest.raises(ValueError, match=r"quotation mark on line 20.*SKIP_LINES"):
        read(content, ignore=["notes"])
    table = read(content, ignore=["notes"], skip_lines=list(notes))
    assert_clean(table, CLEAN.drop(index=[n - 2 for n in notes]))


def test_a_note_may_span_lines(read):
    assert_clean(read(with_column("notes", "wet,\nthen dry"), ignore=["notes"]))


def test_a_minus_beside_a_plus_is_a_class(read):
    assert list(read(with_column("yield", ["+", "-"] * 20), classify=True).y) == ["+", "-"] * 20


@pytest.mark.parametrize(
    ("content", "settings", "notice"),
    [
        ("Trial 3\n" + TEXT, {}, "above line 2"),
        (TEXT + "-999,1,2\n", {}, "'-999' in 'größe' marks a gap"),
        (TEXT + TEXT.partition("\n")[2], {}, "40 rows repeat another"),
        (
            with_column("yield", ["Yes", "yes", "no", "no"] * 10),
            {"classify": True},
            "'Yes' = 'yes'",
        ),
        (with_column("patient", np.arange(1, 41) ** 2 * 7919 % 10007), {}, "'patient' holds codes"),
        (with_column("day", [20240131, 20231205] * 20), {}, "'day' holds codes or dates"),
        (
            with_column("yield", ["yes", "no", "no."] * 13 + ["no"]),
            {"classify": True},
            "'no' = 'no.'",
        ),
        (TEXT.replace("\n", "\ncm,K,kg\n", 1), {}, "as units: line 2"),
        (with_column("date", [45294, 45301] * 20), {"keep": ["date"]}, "format it as dates"),
        (with_column("area", ["EU", "NA", "US", "EU"] * 10), {}, "['NA'] is a value"),
    ],
    ids=range(10),
)
def test_what_may_be_a_mistake_is_pointed_out(read, content, settings, notice):
    assert notice in str(read(content, **settings))


def test_what_is_left_out_is_reported(read):
    output = str(read(with_column("notes", "") + "1.5,NA,2.5,\n", drop_incomplete_rows=True))
    assert (
        "['notes']" in output
        and "Left out, with a gap in 't (°C)': 1 of 41 rows, from line 42" in output
    )


def only(cell, other=None):
    return "a;yield\n" + f"{cell};5\n" * 11 + f"{other or cell};5\n"


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "2 435,85": 2435.85,
        "2\u202f435\u00a0€": 2435,
        "1,234.50": 1234.5,
        "1.234,50": 1234.5,
        "1,234,567": 1234567,
        "CHF 1'234.5": 1234.5,
        "-$1,234.50": -1234.5,
        "£−0.5": -0.5,
        "($12.50)": -12.5,
        "12,5 %": 12.5,
        "1.234E-3": 0.001234,
        "21.5 °C": 21.5,
    }.items(),
)
def test_a_number_is_read_as_it_is_meant(read, cell, value):
    assert set(read(only(cell)).X["a"]) == {value}


@pytest.mark.parametrize(
    "cell", ["12 34", "1,23,4", "10²", "1½", "1-2", "(3)", "1e999", "inf", "1_0", "--1", "LOT 12"]
)
def test_what_only_resembles_a_number_is_refused(read, cell):
    with pytest.raises(ValueError, match="on line 13, which is not a number"):
        read(only("2.5", cell), decimal=".")


@pytest.mark.parametrize("pair", [("12%", "0.12"), ("$5", "€5"), ("5 kg", "5 g"), ("5", "5k")])
def test_a_column_has_one_unit(read, pair):
    with pytest.raises(ValueError, match=r"on line 2 and .* on line 13.*same unit"):
        read(only(*pair))


def test_one_number_with_both_marks_settles_the_others(read):
    assert set(read(only("1,234", "1,234.50")).X["a"]) == {1234, 1234.5}


def test_commas_in_the_headings_and_the_numbers_are_not_the_separator(read):
    assert set(read("a, kg;b, kg\n" + "1,5;2,5\n" * 10, "b, kg").X["a, kg"]) == {1.5}


def test_a_given_encoding_is_used(read):
    content = TEXT.replace("größe", "вес").encode("cp1251")
    assert read(content, encoding="cp1251").X.columns[0] == "вес"
    with pytest.raises(ValueError, match="ENCODING = 'utf-8' does not read"):
        read(content, encoding="utf-8")


def test_labelled_totals_are_left_out_only_if_they_add_up(read):
    foot = as_line(CLEAN.sum()).strip() + ",TOTAL\n" + as_line(CLEAN.mean()).strip() + ",Mean\n"
    assert_clean(table := read(SITES + foot, ignore=["site"]))
    assert "sum of the rows above it: line 42" in str(table)
    with pytest.raises(ValueError, match="Line 42 says 'Total'"):
        read(SITES + "1,2,3,Total\n", ignore=["site"])
    assert len(read(SITES + "1,2,3,Average\n", categories=["site"]).y) == 41


def test_spellings_of_a_category_are_one_unless_case_matters(read):
    content = with_column("region", ["East", "EAST", "east ", "East", "West"] * 8)
    table = read(content, categories=["REGION"])
    assert table.X.iloc[:, 2:].sum().to_dict() == {"region_East": 32, "region_West": 8}
    assert "'East' = 'EAST' = 'east '" in str(table)
    assert read(content, categories=["region"], match_case=True).X.shape[1] == 6


def test_headings_that_differ_only_in_case_stay_apart(read):
    assert_array_equal(read(TEXT.replace("größe", "Yield"), "Yield").y, CLEAN["größe"])
    with pytest.raises(ValueError, match="Match its case"):
        read(TEXT.replace("größe", "Yield"), "YIELD")


def test_a_workbook_is_read_from_the_sheet_that_has_the_target(read):
    assert_clean(table := read(workbook(May=CLEAN)))
    assert table.lines[0] == 4
    two = workbook(May=CLEAN + 1, June=CLEAN)
    with pytest.raises(ValueError, match=r"\['May', 'June'\]. Set SHEET"):
        read(two)
    with pytest.raises(ValueError, match=r"SHEET is 'July'.*June"):
        read(two, sheet="July")
    assert_clean(read(two, sheet="june"))


@pytest.mark.parametrize(("form", "value"), [("0.0", 1.234), ("0%", 123.4), ('0"%"', 1.234)])
def test_a_workbooks_numbers_need_no_decimal_mark_and_keep_their_digits(read, form, value):
    content = workbook(form, May=CLEAN.assign(größe=1.234))
    assert set(read(content, decimal=",").X["größe"]) == {value}


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%d-%b-%y", "%B %d, %Y", "workbook"],
)
def test_dates_are_read_in_their_usual_spellings(read, form):
    if form == "workbook":
        content = workbook(May=CLEAN.assign(day=DAYS.to_numpy()))
    else:
        content = with_column("day", DAYS.dt.strftime(form).to_numpy())
    table = read(content, time="day", keep=["day"])
    assert_array_equal(table.X["day"], 19711 + DAYS.index)
    assert_array_equal(table.held_out(), DAYS.index >= 32)


@pytest.mark.parametrize("date", ["01/02/1970", "1.2.70"])
def test_a_doubtful_date_is_never_guessed(read, date):
    with pytest.raises(ValueError, match=f"{date}' on line 2.*DAY_FIRST"):
        read(only(date), keep=["a"])
    assert read(only(date), keep=["a"], day_first=True).X["a"][0] == 31
    assert read(only(date), keep=["a"], day_first=False).X["a"][0] == 1


@pytest.mark.parametrize("date", ["01/13/2024", "30/02/2024", "May", "10:30"])
def test_a_date_that_does_not_fit_its_column_is_refused(read, date):
    with pytest.raises(ValueError, match="on line 13, which is not a date"):
        read(only("13/01/2024", date), keep=["a"])


def test_a_group_is_held_out_whole_and_is_no_input(read):
    patients = np.array([f"p{i % 10}" for i in range(40)])
    content = with_column("patient", [*np.char.upper(patients[:20]), *patients[20:]])
    assert_clean(table := read(content, group="patient"))
    held = table.held_out(0)
    assert held.sum() == 8 and not set(patients[held]) & set(patients[~held])
    assert any(table.held_out(1) != held)


def test_rows_of_one_time_stay_together(read):
    years = np.array([2021, 2023, 2022, 2020] * 10)
    assert_clean(table := read(with_column("year", years), time="year"))
    assert_array_equal(table.held_out(), years == 2023)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ignore": "site"}, "brackets"),
        ({"skip_lines": 2}, "brackets"),
        ({"keep": ["town"]}, "KEEP names 'town'"),
        ({"ignore": ["yield"]}, "Check IGNORE"),
        ({"decimal": ";"}, "DECIMAL must"),
        ({"group": "site", "time": "site"}, "just one of them"),
        ({"group": "site"}, "just one value"),
    ],
)
def test_a_mistaken_setting_is_named(read, settings, message):
    with pytest.raises(ValueError, match=message):
        read(with_column("site", "Ispra"), **settings)


def test_a_missing_package_is_named_with_the_command_that_installs_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "bnn_lite.tables")
    monkeypatch.setitem(sys.modules, "bs4", None)
    with pytest.raises(ModuleNotFoundError, match="%pip install beautifulsoup4`"):
        importlib.import_module("bnn_lite.tables")


def test_the_shared_reader_loads_nothing_slow():
    slow = "{'numpy', 'pandas', 'scipy', 'bs4', 'openpyxl'}"
    code = f"import sys, bnn_lite.spreadsheets; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def pasted(refusal):
    exec(str(refusal.value).partition("paste them into the settings:")[2], {}, settings := {})
    return {name.lower(): value for name, value in settings.items()}


def test_the_raw_penguins_are_read_after_one_refusal():
    path = Path(__file__).parents[1] / "data" / "penguins_raw.csv"
    with pytest.raises(ValueError) as refusal:
        read_table(path, "Body Mass (g)")
    assert pasted(refusal) == {"ignore": ["Date Egg", "Comments"]}
    table, known = read_table(path, "Body Mass (g)", **pasted(refusal)), pd.read_csv(path)
    known = known.dropna(subset="Body Mass (g)")
    assert_array_equal(table.y, known["Body Mass (g)"])
    assert_array_equal(table.X["Delta 13 C (o/oo)"], known["Delta 13 C (o/oo)"])
    assert_array_equal(table.X["Sex_MALE"], known["Sex"].map({"MALE": 1, "FEMALE": 0}))


def test_one_refusal_lists_every_problem_and_extends_the_given_settings(read):
    rows = CLEAN.astype(object).assign(run=range(40), day="2024-01-31", mine=1)
    rows.iloc[3, 0], rows.iloc[7, 0], rows.iloc[9, 2] = "lost", "<1", "tbd"
    content = rows.to_csv(index=False) + "Source: the lab\n"
    with pytest.raises(ValueError) as refusal:
        read(content, ignore=["mine"], skip_lines=[2])
    table = read(content, **pasted(refusal))
    assert_clean(table, CLEAN.drop(index=[0, 3, 7, 9]))


@pytest.mark.parametrize("form", ["file", "workbook", "frame"])
def test_true_and_false_are_one_and_zero(read, form):
    rows = CLEAN.assign(treated=[True, False] * 20)
    if form == "frame":
        table = read_table(rows, "yield")
    else:
        table = read(workbook(May=rows) if form == "workbook" else rows.to_csv(index=False).upper())
    assert list(table.X.iloc[:, 2]) == [1, 0] * 20 and table.X.shape[1] == 3


def test_repeated_words_are_categories_and_names_are_left_out(read):
    rows = CLEAN.assign(site=["East", "East.", "West", "West"] * 10, lab="Mol")
    table = read(rows.assign(name=[f"plot {i}" for i in range(40)]).to_csv(index=False))
    assert table.X.iloc[:, 2:].sum().to_dict() == {"site_East": 20, "site_West": 20}
    assert all(f"{name!r}" in str(table) for name in ("lab", "name"))


def test_a_gap_in_an_input_is_kept_and_one_in_the_target_is_not(read):
    content = SITES + "NA,1,2,Mol\n3,4,5,\n6,7,,Mol\n"
    table = read(content)
    assert_array_equal(table.X[40:], [[np.nan, 1, 0, 1], [3, 4, np.nan, np.nan]])
    assert list(table.y[40:]) == [2, 5] and list(table.lines[40:]) == [42, 43]
    assert "Left out, with a gap in 'yield': 1 of 43 rows, from line 44" in str(table)
    assert_array_equal(read(content, drop_incomplete_rows=True).y, CLEAN["yield"])


def test_a_numeric_code_for_a_gap_may_have_decimals(read):
    assert np.isnan(read(TEXT + "-999.0,1,2\n", missing=[-999]).X["größe"][40])


def test_a_table_may_hold_only_words(read):
    table = read("a;yield\n" + "x;p\ny;q\n" * 6, classify=True)
    assert table.X.to_numpy().tolist() == [[1, 0], [0, 1]] * 6 and list(table.y) == ["p", "q"] * 6


def test_a_data_frame_keeps_its_numbers_gaps_and_categories():
    rows = CLEAN.assign(a=1.234, b=pd.array([1, None] * 20), c=pd.Categorical([4, 6] * 20))
    table = read_table(rows.set_axis(["x"] * 40), "yield", skip_lines=[2])
    assert list(table.X) == ["größe", "t (°C)", "a", "b", "c_4", "c_6"]
    assert_array_equal(table.X.iloc[:2, 2:], [[1.234, np.nan, 0, 1], [1.234, 1, 1, 0]])
    assert_array_equal(table.y, CLEAN["yield"][1:])


@pytest.mark.parametrize("heading", ["Δt", "Tië"])
def test_valid_utf8_is_read_as_utf8(read, heading):
    assert read(f"{heading},yield\n" + "−1.1,2\n" * 12).X.to_dict("list") == {heading: [-1.1] * 12}


def test_a_wide_table_gives_no_warning(read):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 150))).add_prefix("x")
    with warnings.catch_warnings(action="error"):
        X = read(rows.to_csv(index=False), "x0").X
        X["mine"] = 1
    assert_array_equal(X.iloc[:, :-1], rows.iloc[:, 1:])


class Grouped:
    def fit(self, X, y, groups=None):
        self.groups = groups


class Ungrouped:
    def fit(self, X, y):
        self.n_rows = len(y)


def test_groups_reach_a_model_that_takes_them_unless_they_are_an_input(read):
    table, rows = read(SITES, group="site"), np.arange(40) < 3
    assert list(table.fit(Grouped(), rows).groups) == ["Ispra", "Mol", "Ispra"]
    assert table.fit(Ungrouped(), rows).n_rows == 3
    assert read(SITES, group="site", categories=["site"]).fit(Grouped()).groups is None
