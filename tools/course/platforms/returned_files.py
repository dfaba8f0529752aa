"""Name each student's feedback as the platform expects it in the zip."""

import io
import re
import zipfile

from tools.course.intake.arrivals import Arrival
from tools.course.pages.feedback import Feedback
from tools.course.people.class_lists import Entry


def for_moodle(page: Feedback, entry: Entry) -> dict[str, bytes]:
    """Moodle splits the folder's name at underscores, and reads only the number."""
    name = " ".join(re.findall(r"[^\W_]+", entry.name)) or "Participant"
    folder = f"{name}_{entry.account.partition(':')[2]}_assignsubmission_file_"
    return {f"{folder}/{page.assignment}-feedback.html": page.page()}


def for_canvas(page: Feedback, own: list[Arrival]) -> dict[str, bytes]:
    """Canvas takes feedback only for a file of the latest attempt, and keeps that file's name."""
    if not (notebooks := [a for a in own if a.claim.order.strip("0") and not a.problem]):
        return {}
    name = max(notebooks, key=lambda arrival: arrival.claim.order).claim.part
    if name.lower().endswith(".zip"):
        return {name: zipped({"feedback.html": page.page()})}
    return {name: page.notebook()}


def zipped(members: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()
