"""`import bnn_lite` loads nothing until a name is used."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import bnn_lite
from tools import ROOT

HEAVY = {"matplotlib", "numpy", "pandas", "scipy", "sklearn"}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import bnn_lite; dir(bnn_lite); hasattr(bnn_lite, 'absent')", set()),
        ("import bnn_lite.spreadsheets", set()),
        ("from bnn_lite import spreadsheets", set()),
        ("import bnn_lite; bnn_lite.datasets.load_sunspots()", {"numpy"}),
        ("from bnn_lite import Network, maximise_evidence, sampling", {"numpy", "scipy"}),
    ],
)
def test_an_import_loads_only_the_packages_that_it_needs(code, expected):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    loaded = subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    assert HEAVY & set(loaded.split()) == expected


def test_completion_offers_the_names_before_they_are_loaded():
    assert {"Network", "load", "datasets", "tables"} <= set(dir(bnn_lite))
    with pytest.raises(AttributeError, match="no attribute 'Netwrok'"):
        bnn_lite.Netwrok  # noqa: B018


def test_type_checkers_are_shown_every_module_of_the_table():
    tree = ast.parse(Path(bnn_lite.__file__).read_text(encoding="utf-8"))
    (switch,) = (node for node in tree.body if isinstance(node, ast.If))
    shown = {node.module.removeprefix("bnn_lite.") for node in switch.body}
    assert shown == set(bnn_lite._PUBLIC)
