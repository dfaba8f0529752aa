"""Save the book's figures as PNG files, numbered as in the book, with a table of captions."""

import base64
import re
from collections.abc import Iterator
from pathlib import Path

from jupyter_cache import get_cache
from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode

from tools import files
from tools.book import execution
from tools.book.outline import outline
from tools.book.pages import Page, all_pages, find_page
from tools.book.references import plain
from tools.book.site import BUILD
from tools.course import CourseError
from tools.course.store import tables


def export(output: Path, only: str | None = None) -> int:
    """Run any page that the book's build has not, and return the number of figures saved."""
    pages = [page for page in ([find_page(only)] if only else all_pages()) if page.has_code()]
    rows = [row for page, cells in executed(pages).items() for row in save(page, cells, output)]
    name = f"captions-{pages[0].name}.csv" if only and pages else "captions.csv"
    tables.write_table(output / name, ["file", "figure", "caption", "alt"], rows)
    return len(rows)


def executed(pages: list[Page]) -> dict[Page, list[NotebookNode]]:
    """Give each page's code cells with their outputs, running the page if the build has not."""
    if not execution.execute(pages, BUILD):
        raise CourseError("A page failed to run, so nothing was saved.")
    cache, cells = get_cache(execution.cache_folder(BUILD)), {}
    for page in pages:
        record = cache.match_cache_notebook(read_myst_markdown_notebook(page.text()))
        notebook = cache.get_cache_bundle(record.pk).nb
        cells[page] = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return cells


def shown(cell: NotebookNode, kind: str) -> list[str]:
    """Give a cell's outputs of one media type."""
    return [out.data[kind] for out in cell.outputs if kind in out.get("data", {})]


def save(page: Page, cells: list[NotebookNode], output: Path) -> Iterator[dict[str, str]]:
    """Save one page's figures. A slider gives the frame that it shows in print."""
    blocks = [block for block in outline(page) if block.kind == "code"]
    for block, cell in zip(blocks, cells, strict=True):
        if not block.figure:
            continue
        pictures = shown(cell, "image/png")
        if not pictures:
            raise CourseError(f"Figure {block.number} has no picture.")
        number = "-".join(part.zfill(2 * part.isdigit()) for part in block.number.split("."))
        name = f"{number}-{block.label.removeprefix('fig-')}.png"
        files.replace(output / name, base64.b64decode(pictures[0]))
        caption = plain(" ".join(block.figure["caption"].split()), page)
        yield {
            "file": name,
            "figure": f"Figure {block.number}",
            "caption": re.sub(r"\[([^\[\]]+)\]\([^)\s]+\)", r"\1", caption),
            "alt": block.metadata["mystnb"].get("image", {}).get("alt", ""),
        }
