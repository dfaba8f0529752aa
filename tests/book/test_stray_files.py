"""What a file manager or an editor leaves in a folder changes nothing."""

import pytest

from tools.book import copies
from tools.book.execution import fingerprint
from tools.course.assignments import source
from tools.course.commands.preparing import make_folder


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        (".DS_Store", False),
        ("data/._table.csv", False),
        ("data/Thumbs.db", False),
        (".ipynb_checkpoints/model-checkpoint.py", False),
        ("__pycache__/model.pyc", False),
        ("model.py~", False),
        ("_model.py", True),
        ("data/table.npz", True),
    ],
)
def test_only_the_librarys_own_files_expire_the_cache(name, counts, tmp_path):
    root = tmp_path / ".hidden"  # the checkout's own path does not matter
    touch(root / "bnn_lite/__init__.py")
    before = fingerprint(root)
    touch(root / "bnn_lite" / name)
    assert (fingerprint(root) != before) == counts


def test_a_reader_gets_no_copy_of_a_stray_file(tmp_path):
    for name in ("a.ipynb", "._a.ipynb", ".ipynb_checkpoints/a-checkpoint.ipynb"):
        touch(tmp_path / "source" / name)
    added = copies.refresh(tmp_path / "source", tmp_path / "work").added
    assert added == [tmp_path / "work/a.ipynb"]


def test_a_course_takes_no_stray_file_for_an_assignment(tmp_path):
    touch(tmp_path / "desktop.ini")
    course = make_folder(tmp_path)
    for name in ("private/._quiz.md", "release/hw1.zip", "release/._hw1.zip"):
        touch(tmp_path / name)
    assert course.all_released() == ["hw1"] and "._quiz" not in source.available(tmp_path)
