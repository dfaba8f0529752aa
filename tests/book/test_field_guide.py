"""A warning sends its reader to a heading of Chapter 17, which must be there."""

import re

import pytest

from bnn_lite.inference.failures import Failure
from tools.book.outline import outline
from tools.book.pages import all_pages

GUIDE = next(page for page in all_pages() if page.name == "17-when-it-fails")
SECTIONS = [block for block in outline(GUIDE) if block.kind == "heading" and block.level == 2]


@pytest.mark.parametrize("failure", Failure, ids=lambda failure: failure.name)
def test_a_warning_quotes_the_number_of_the_chapter_and_the_title_of_an_entry(failure):
    number, title = re.search(r'Chapter (\d+), "(.+)"', failure.explain("")).groups()
    assert number == GUIDE.number
    assert title in [section.title for section in SECTIONS]


def test_the_opening_table_leads_to_every_entry_by_its_title():
    entries = SECTIONS[: [section.title for section in SECTIONS].index("What to remember")]
    links = re.findall(r"^\|.*\[(.+)\]\(#([\w-]+)\)", GUIDE.text(), re.MULTILINE)
    assert set(links) == {(entry.title, entry.label) for entry in entries}
