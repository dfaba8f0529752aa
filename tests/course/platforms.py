"""Moodle's and Canvas's files, and their rules for taking them back, as their sources state them.

Moodle: mod/assign/gradingtable.php, classes/downloader.php, feedback/offline/importgradeslib.php
and feedback/file/importziplib.php. Canvas: lib/content_zipper.rb, lib/gradebook_importer.rb and
app/models/abstract_assignment.rb.
"""

import csv
import zipfile

MOODLE = ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
MOODLE += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
MOODLE += ["Feedback comments"]
CANVAS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


def moodle_sheet(students, maximum="5.00"):
    """Take rows of participant number, name, address and time of submission."""
    rows = [
        [f"Participant {n}", name, email, "Submitted", "", maximum, "Yes", sent or "-", "-", "=1"]
        for n, name, email, sent in students
    ]
    return [MOODLE, *rows]


def canvas_sheet(students, items):
    """Take rows of name, user id and login, and each item's heading and maximum."""
    rows = [
        [name, n, f"00{n}", login, "A", *["1.50"] * len(items), "9"] for name, n, login in students
    ]
    maxima = ["    Points Possible", "", "", "", "", *items.values(), "(read only)"]
    policies = [""] * 5 + ["Manual Posting"] * len(items) + [""]
    return [[*CANVAS, *items, "Current Score"], policies, maxima, *rows]


def zip_up(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def moodle_takes_grades(path):
    headings, *rows = cells(path)
    assert "Last modified (grade)" in headings
    who, grade = headings.index("Identifier"), headings.index("Grade")
    return {int(row[who][len("Participant ") :]): float(row[grade]) for row in rows if row[grade]}


def moodle_takes_files(path):
    found = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            _, number, kind, plugin, _ = name.split("/")[0].split("_", 4)
            assert (kind, plugin) == ("assignsubmission", "file")
            found[int(number)] = archive.read(name).decode()
    return found


def canvas_takes_grades(path, heading):
    headings, *rows = cells(path)
    assert "Student" in headings[0] and "ID" in headings[1] and "Section" in headings[4]
    return {int(row[1]): float(row[headings.index(heading)]) for row in rows if row[1]}


def canvas_takes_files(path):
    """The first two words that are numbers give the user and the file that they sent."""
    with zipfile.ZipFile(path) as archive:
        return {
            tuple(int(word) for word in name.split("_") if word.isdecimal())[:2]: archive.read(name)
            for name in archive.namelist()
        }
