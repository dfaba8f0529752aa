"""What Moodle's grading worksheet says of each participant, as the history keeps it."""

import re
from dataclasses import asdict, dataclass

from tools.course.people.class_lists import ClassList, Entry
from tools.course.store import dates
from tools.course.store.history import WORKSHEET, History

_EXTENSION = re.compile(r"(?i)extension granted until:? *(.*?)(?: - |$)")
_A_TIME = re.compile(r"\d:\d\d")


@dataclass(frozen=True)
class Row:
    """`sheet` tells one assignment's worksheet from another's. `sent` dates the latest upload.

    `due` is the later of an extension and an override. `unread` is one whose date was not clear.
    """

    sheet: str = ""
    sent: str = ""
    due: str = ""
    unread: str = ""
    is_draft: bool = False


def get(history: History, account: str) -> Row:
    return Row(**history.get("", "", f"{WORKSHEET} {account}") or {})


def identify(listed: ClassList) -> str:
    """Moodle numbers the participants anew in each assignment, so the lowest number names it."""
    accounts = [entry.account for entry in listed.entries if entry.account.startswith("moodle:")]
    return min(accounts, key=lambda account: (len(account), account), default="")


def record(history: History, listed: ClassList) -> None:
    sheet, rows = identify(listed), {}
    for entry in listed.entries if sheet else []:
        old, new = get(history, entry.account), _read(entry, sheet)
        says_something = old != Row() or new != Row(sheet)
        if entry.account and says_something and new.sent >= old.sent:  # or it is an old download
            rows["", "", f"{WORKSHEET} {entry.account}"] = asdict(new)
    history.set_all(rows)


def _read(entry: Entry, sheet: str) -> Row:
    """In a translated status, only an extension has a time of day."""
    granted = _EXTENSION.search(entry.status)
    extension = granted[1] if granted else entry.status if _A_TIME.search(entry.status) else ""
    stated = {
        text: dates.read_if_plain(text) for text in (extension, entry.due) if text.strip("- ")
    }
    return Row(
        sheet,
        dates.read_if_plain(entry.sent),
        max(stated.values(), default=""),
        next((text for text, time in stated.items() if not time), ""),
        entry.status.casefold().startswith("draft"),
    )
