"""Compare names, and give each student an id that is safe as a folder's name."""

import hashlib
import re
import unicodedata
from functools import cache

_NO_ACCENT_TO_DROP = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d|\d.*")


def tidy(name: str) -> str:
    visible = (c if c.isprintable() else " " for c in unicodedata.normalize("NFC", name))
    return " ".join("".join(visible).split())[:100]


@cache
def student_id(name: str) -> str:
    """Ignore case and separators. Names that differ in any other way get different ids."""
    key = "-".join(filter(None, re.split(r"[\s_.,-]+", tidy(name).casefold())))
    letters = unicodedata.normalize("NFKD", key.translate(_NO_ACCENT_TO_DROP))
    plain = letters.encode("ascii", "ignore").decode()
    slug = "-".join(re.findall(r"[a-z0-9]+", plain))[:32].strip("-")
    if slug != key or not slug:
        slug = f"{slug or 'student'}-{hashlib.sha256(key.encode()).hexdigest()[:6]}"
    return f"s-{slug}" if _RESERVED.fullmatch(slug) else slug


def words(name: str) -> list[str]:
    """Split a name, without case or Latin accents. In other scripts a mark may be a vowel."""
    letters = unicodedata.normalize("NFKD", name.casefold().translate(_NO_ACCENT_TO_DROP))
    return re.sub(r"[\s_.,'’()-]+", " ", re.sub("[\u0300-\u036f]", "", letters)).split()


@cache
def spellings(name: str) -> frozenset[str]:
    """Return the whole name without spaces, starting from each word: `adaking` and `kingada`."""
    parts = words(name)
    return frozenset("".join(parts[start:] + parts[:start]) for start in range(len(parts)))


def holds(label: str, name: str) -> bool:
    return any(spelling in "".join(words(label)) for spelling in spellings(name))


def same(first: str, second: str) -> bool:
    return bool(spellings(first) & spellings(second))
