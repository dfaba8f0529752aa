"""One assignment's column in the sheet that a platform gave the lecturer."""

import csv
import io
import re
from pathlib import Path

from tools.course import CourseError
from tools.course.people import class_lists, names
from tools.course.people.class_lists import Entry
from tools.course.store import tables

_EXCUSED = ("ex", "excused", "exempt")


class Sheet:
    def __init__(self, path: Path, assignment: str, column: str) -> None:
        self.path, self.listed = path, class_lists.read(path)
        self.platform, self._grid = self.listed.platform, self.listed.grid
        self.headings = self._grid.cells[self._grid.top]
        self._index = self._find(column or ("Grade" if self.platform == "moodle" else assignment))

    def mark(self, entry: Entry) -> str:
        return self._cell(entry.row, self._index)

    def is_excused(self, entry: Entry) -> bool:
        return self.mark(entry).casefold() in _EXCUSED

    def is_locked(self, entry: Entry) -> bool:
        """Moodle says so of a grade that is locked, or overridden in its gradebook."""
        return self._moodles(entry, "grade can be changed").casefold() == "no"

    def convert(self, entry: Entry, total: float, out_of: float, scale: bool) -> str:
        """Write the mark on the platform's scale, with its decimal sign."""
        maximum = self._maximum(entry)
        if self._moodles(entry, "scale") or (self.platform == "moodle" and "\n" in maximum):
            return _on_a_scale(total, maximum.splitlines())
        if re.fullmatch(r"\d+([.,]\d+)?", maximum):
            theirs = float(maximum.replace(",", "."))
            if theirs != out_of and not scale:
                raise CourseError(
                    f"The platform marks this out of {theirs:g}, and the course out of "
                    f"{out_of:g}. Change its maximum, or add --scale."
                )
            total *= theirs / out_of
        elif scale:
            raise CourseError("This sheet states no maximum to scale to.")
        return f"{round(total, 2):g}".replace(".", "," if "," in maximum else ".")

    def filled_in(self, marks: dict[Entry, str]) -> bytes:
        """A gradebook takes every cell as a change, so it gets no other marks than these.

        Both Moodle and Canvas want UTF-8 with the headings first. Older Moodles read only commas.
        """
        rows = {
            n: [*row, *[""] * (len(self.headings) - len(row))]
            for n, row in enumerate(self._grid.cells)
        }
        for entry in self.listed.entries:
            if entry in marks:
                rows[entry.row][self._index] = marks[entry]
            elif self.platform != "moodle" and not self.is_excused(entry):
                del rows[entry.row]
        usable = {"moodle": ",", "canvas": ",;"}.get(self.platform, self._grid.separator)
        separator = self._grid.separator if self._grid.separator in usable else ","
        columns, text = self._columns_to_return(), io.StringIO()
        csv.writer(text, delimiter=separator).writerows(
            [row[index] for index in columns]
            for number, row in rows.items()
            if number >= self._grid.top and (any(row) or self.platform == "canvas")
        )
        has_mark = self.path.read_bytes().startswith(b"\xef\xbb\xbf")
        return text.getvalue().encode("utf-8-sig" if has_mark else "utf-8")

    def _columns_to_return(self) -> list[int]:
        """Moodle's worksheet is this assignment's alone. Brightspace needs its last column."""
        known = [tables.heading(heading) for heading in self.headings]
        if self.platform == "moodle":
            return list(range(len(known)))
        if self.platform == "canvas":
            return [*range(known.index("section") + 1), self._index]
        return [
            index
            for index, heading in enumerate(known)
            if index == self._index
            or class_lists.names_a_student(heading)
            or heading == "end-of-line indicator"
        ]

    def _find(self, sought: str) -> int:
        # Canvas adds the assignment's number to its title, and Brightspace and Blackboard more.
        titles = [
            re.sub(r"\s*(\(\d+\)|\[.*|Points Grade.*)$", "", h.strip()) for h in self.headings
        ]
        for choices in (self.headings, titles):
            found = [i for i, text in enumerate(choices) if _squeezed(text) == _squeezed(sought)]
            if len(found) == 1:
                return found[0]
        raise CourseError(
            f"Say which column takes the marks, with --column. They are: {self.headings}"
        )

    def _cell(self, row: int, index: int) -> str:
        return "".join(self._grid.cells[row][index : index + 1]).strip()

    def _moodles(self, entry: Entry, heading: str) -> str:
        known = [tables.heading(text) for text in self.headings]
        is_there = self.platform == "moodle" and heading in known
        return self._cell(entry.row, known.index(heading)) if is_there else ""

    def _maximum(self, entry: Entry) -> str:
        if self.platform == "moodle":
            return self._cell(entry.row, self._index + 1)
        for number, row in enumerate(self._grid.cells):
            if row and tables.heading(row[0]) == "points possible":
                return self._cell(number, self._index)
        stated = re.search(r"(?:MaxPoints:|Total Pts: ?)([\d.]+)", self.headings[self._index])
        return stated[1] if stated else ""


def _on_a_scale(total: float, items: list[str]) -> str:
    """Moodle skips any mark that is not one of the scale's items."""
    if f"{total:g}" not in map(str.strip, items):
        raise CourseError(
            f"Moodle grades this on the scale {', '.join(items)}, which has no {total:g}. Set its "
            "grade type to Point, or enter the items by hand from grades.csv."
        )
    return f"{total:g}"


def _squeezed(text: str) -> str:
    return "".join(names.words(text))
