"""Read what a file's path says of its sender. Who that is, `matching` decides."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import yaml

from tools.course.people import names
from tools.course.store import dates

Parts = tuple[str, ...]

GRADESCOPE_INDEX = "submission_metadata.yml"
# Canvas's scheme is the easiest to resemble by accident, so it comes last.
_SCHEMES = [
    ("moodle", r"(?P<name>.+)_(?P<account>\d+)_assignsubmission_.*"),
    ("blackboard", r"[^_]+_(?:\d\d?_)?(?P<name>.+)_attempt_(?P<when>\d{4}(?:-\d\d){5}).*"),
    (
        "brightspace",
        r"(?P<account>\d+)-\d+ - (?P<name>.+?) - (?P<when>.{6,14}\d{4} \d{3,4}(?: [AP]M)?).*",
    ),
    ("canvas", r"(?P<late>LATE_)?(?P<name>anon)_(?P<account>[^\W_]+)_(?P<order>\d+)_.+"),
    (
        "canvas",
        r"(?P<name>[^_ ]+)_(?P<late>LATE_|late_)?(?P<account>\d+)_"
        r"(?:(?P<order>\d{4,})_.+|text\.html|link\.html)",
    ),
]
_ANONYMOUS = {("moodle", "Participant"), ("canvas", "anon")}
_TASK = r"\(\d+\)|copy of|(?:hw|homework|assignment|submission)s?(?:[ _-]?\d+)?"
# These can be surnames, so they are dropped only from a label that holds nothing else.
_COMMONPLACE = re.compile(
    r"copy|final|draft|late|new|old|v?\d\d?|untitled\d*|(download|archive|solution|answer|notebook)s?"
)


@dataclass(frozen=True)
class Claim:
    """`name` is the likeliest name, and `labels` all the words that might name or number someone.

    `part` is the folder or file that a platform or a student named. `order` sorts one student's
    attempts. `late` is the platform's own verdict, where it gives one.
    """

    name: str = ""
    labels: tuple[str, ...] = ()
    typed: str = ""
    part: str = ""
    platform: str = ""
    account: str = ""
    order: str = ""
    sent: str = ""
    late: bool | None = None

    @property
    def key(self) -> str:
        return f"{self.platform}:{self.account}" if self.account else ""

    @property
    def is_anonymous(self) -> bool:
        return (self.platform, self.name) in _ANONYMOUS


def read(
    typed: dict[Parts, str | None], assignment: str, indexes: dict[Parts, bytes] | None = None
) -> dict[Parts, Claim]:
    """Take each file's typed name, or None if it is no notebook, and Gradescope's indexes."""
    found = {path: _on_a_platform(path, assignment, indexes or {}) for path in typed}
    senders = defaultdict(set)
    for path, claim in found.items():
        if claim and claim.platform == "canvas" and typed[path]:
            senders[claim.key].add(names.spellings(typed[path] or ""))
    # Two people under one "user id" show that it is none, as in lab_1_20261234_Cy.ipynb.
    known = {
        path: c
        for path, c in found.items()
        if c and (len(senders[c.key]) < 2 or any(c.name in name for name in senders[c.key]))
    }
    known |= _loose({path: typed[path] for path in typed if path not in known}, assignment)
    return {path: replace(known[path], typed=names.tidy(typed[path] or "")) for path in typed}


def _on_a_platform(path: Parts, assignment: str, indexes: dict[Parts, bytes]) -> Claim | None:
    for depth, part in enumerate(path):
        if (index := indexes.get(path[:depth])) and (claim := _in_gradescope(part, index)):
            return claim
    for platform, scheme in _SCHEMES:
        for part in path:
            if not (match := re.fullmatch(scheme, part)):
                continue
            said = defaultdict(str, match.groupdict(""))
            name, is_canvas = names.tidy(said["name"]), platform == "canvas"
            if is_canvas and not (name == name.lower() and _remainder(name, assignment)):
                continue
            sent = _time(said["when"])
            order = said["order"].zfill(20) if is_canvas else sent
            late = bool(said["late"]) if is_canvas else None
            account = said["account"] or name
            return Claim(name, (name,), "", part, platform, account, order, sent, late)
    return None


def _time(text: str) -> str:
    text = re.sub(r"-(\d\d)-(\d\d)-(\d\d)$", r" \1:\2:\3", text)
    return dates.read_if_plain(re.sub(r"(\d\d?)(\d\d)( [AP]M|)$", r"\1:\2\3", text))


def _in_gradescope(part: str, index: bytes) -> Claim | None:
    try:
        entry = _parsed(index)[part]
        first = entry[":submitters"][0]
        name, sent = names.tidy(first[":name"]), dates.read_if_plain(entry.get(":created_at", ""))
        labels = (name, *filter(None, [first.get(":sid"), first.get(":email")]))
    except (yaml.YAMLError, LookupError, TypeError):
        return None
    account = labels[1] if labels[1:] else part.removeprefix("submission_")
    return Claim(name, labels, "", part, "gradescope", account, sent, sent)


@lru_cache(maxsize=1)
def _parsed(index: bytes) -> Any:
    return yaml.load(index, yaml.BaseLoader)  # builds only text, lists and mappings


def _loose(typed: dict[Parts, str | None], assignment: str) -> dict[Parts, Claim]:
    """Prefer a folder that holds one person's work, then the typed name, then the file's."""
    found = {}
    for path, name in typed.items():
        labels = [_remainder(part, assignment) for part in path]
        likeliest = "" if name is None else names.tidy(name) or labels[-1]
        found[path] = Claim(likeliest, tuple(filter(None, labels)))
    for depth in range(max(map(len, typed), default=0) - 1, 0, -1):
        folders = defaultdict(list)
        for path in (path for path in typed if len(path) > depth):
            folders[path[:depth]].append(path)
        for (*_, folder), paths in folders.items():
            people = {names.student_id(found[path].name) for path in paths if found[path].name}
            if len(people) < 2 and (name := _remainder(folder, assignment)):
                found |= {path: replace(found[path], name=name, part=folder) for path in paths}
    return found


def _remainder(label: str, assignment: str) -> str:
    """Return what is left of a file's or folder's name without the words for the task."""
    stem = re.sub(r"(?i)\.ipynb.*|\.(zip|pdf|docx?|html?|txt|py|png|jpe?g)$", "", names.tidy(label))
    task = rf"(?i)(?<![^\s_.-])(?:{re.escape(assignment)}|{_TASK})(?![^\s_.(-])|\(\d+\)"
    left = names.tidy(re.sub(task, " ", stem).replace("_", " ")).strip(" .-")
    return "" if all(map(_COMMONPLACE.fullmatch, names.words(left))) else left
