"""The page of public names promises only what it lists, and all of that exists."""

import importlib
import pkgutil
import re

import pytest

from tests.library.test_public_names import PUBLIC
from tools import ROOT

PAGE = (ROOT / "book/appendices/api.md").read_text(encoding="utf-8")
ENTRIES = re.findall(r"^\.\. (auto\w+|py:data):: ([\w.]+).*\n((?: +\S.*\n)*)", PAGE, re.MULTILINE)
CLASSES = {name: options for kind, name, options in ENTRIES if kind == "autoclass"}


def listed(options):
    found = re.search(r":members:([^:]*)", options)
    return found and re.findall(r"\w+", found[1])


@pytest.mark.parametrize("name", CLASSES)
def test_a_class_names_each_member_that_it_shows(name):
    assert listed(CLASSES[name]) != [] and ":inherited-members:" not in CLASSES[name]


@pytest.mark.parametrize("name", CLASSES)
def test_each_listed_member_exists(name):
    cls = pkgutil.resolve_name(name)
    members = {*dir(cls), *getattr(cls, "__dataclass_fields__", ())}
    assert set(listed(CLASSES[name]) or ()) <= members


@pytest.mark.parametrize("module", PUBLIC)
def test_the_page_shows_exactly_the_public_names(module):
    offered = importlib.import_module(module).__all__
    shown = set()
    for kind, name, options in ENTRIES:
        if kind != "automodule" and name.rpartition(".")[0] == module:
            shown.add(name.rpartition(".")[2])
        elif name == module and ":members:" in options:
            shown.update(listed(options) or offered)
    assert shown == set(offered)
