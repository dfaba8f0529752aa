"""Times, kept as ISO text on the clock of the lecturer's computer, so that they sort."""

import re
import warnings
from datetime import datetime, timedelta

from dateutil import parser

from tools.course import CourseError

_YEAR_FIRST = re.compile(r"\s*\d{4}")


def now() -> str:
    return datetime.now().isoformat(timespec="microseconds")


def show(time: str) -> str:
    return time[:16].replace("T", " ")


def read(text: str) -> str:
    """Read a date as people type it. A day without a time lasts until its last second."""
    advice = "Write it as 2027-02-01 17:00."
    orders = [False] if _YEAR_FIRST.match(text) else [False, True]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", parser.UnknownTimezoneWarning)
            hours = {parser.parse(text, default=datetime(2000, 1, 1, h)).hour for h in (0, 1)}
            clock = timedelta(0) if len(hours) == 1 else timedelta(days=1, seconds=-1)
            # The readings differ if a part is left to the default, or day and month can swap.
            readings = {
                parser.parse(text, default=default + clock, dayfirst=day_first)
                for default in [datetime(2000, 1, 1), datetime(2004, 3, 3)]
                for day_first in orders
            }
    except (ValueError, OverflowError, parser.UnknownTimezoneWarning):
        raise CourseError(f"{text!r} cannot be read as a date. {advice}") from None
    if len(readings) > 1:
        raise CourseError(f"{text!r} could mean more than one day. {advice}")
    return readings.pop().astimezone().replace(tzinfo=None).isoformat(timespec="seconds")


def read_if_plain(text: str) -> str:
    """Read a platform's date. One that is missing, translated or ambiguous is left unknown."""
    try:
        return read(text)
    except CourseError:
        return ""
