"""Match headings, categories and the codes for a gap, however they were spelt."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

import pandas as pd

from bnn_lite.spreadsheets import TableError
from bnn_lite.tables.notes import Notes

_NO_DIGITS = str.maketrans("", "", "0123456789.,+-e\0")


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(text: str) -> str:
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def find(name: object, headings: Collection[str]) -> str | None:
    """Return the heading that `name` means. Case matters only between such headings as T and t."""
    if (wanted := tidy(str(name))) in headings:
        return wanted
    alike = [heading for heading in headings if folded(heading) == folded(wanted)]
    if len(alike) > 1:
        raise TableError(f"{name!r} could mean any of the headings {alike}. Match its case.")
    return alike[0] if alike else None


def filled(column: pd.Series, missing: Iterable[object]) -> pd.Series:
    """Return the cells that are neither empty nor a code for a gap."""
    codes = {"", *(folded(str(code)) for code in missing)}
    whole = [code for code in codes if code.lstrip("-").isdigit()]
    codes.update(code + end for code in whole for end in (".0", ".00", ",0", ",00"))
    text = "\0".join(["", *column.to_numpy().tolist(), ""])
    if not text.translate(_NO_DIGITS):  # then folding would change nothing, slowly
        gaps = {code for code in codes if not code.translate(_NO_DIGITS) and f"\0{code}\0" in text}
    else:
        gaps = {cell for cell in column.unique() if folded(cell) in codes}
    if "-" in gaps and "\0+\0" in text:  # beside a plus, a minus is a value
        gaps.discard("-")
    return column[~column.isin(gaps)] if gaps else column


def category_key(cell: str, match_case: bool) -> str:
    text = tidy(cell) if match_case else folded(cell).rstrip(".,;")
    return re.sub(r"^(-?\d+)[.,]00?$", r"\1", text)  # a gap makes pandas write 4 as 4.0


def unified(column: pd.Series, match_case: bool, notes: Notes) -> pd.Series:
    """Give each category its commonest spelling."""
    spellings = defaultdict(list)
    for cell, _ in Counter(column).most_common():
        spellings[category_key(cell, match_case)].append(cell)
    if merged := [" = ".join(map(repr, alike)) for alike in spellings.values() if len(alike) > 1]:
        advice = "" if match_case else " To keep them apart, set MATCH_CASE = True."
        notes.remarks.append(
            f"In {column.name!r}, such spellings are one: {'; '.join(merged[:5])}.{advice}"
        )
    return column.map({cell: tidy(alike[0]) for alike in spellings.values() for cell in alike})
