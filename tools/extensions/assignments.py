"""A Sphinx extension that shows each assignment as students see it, in place of its source."""

from sphinx.application import Sphinx

from tools import ROOT
from tools.book.pages import Page, read_yaml
from tools.course.assignments import source, versions
from tools.extensions.notebook_links import launch_addresses


def _replace_source(app: Sphinx, docname: str, text: list[str]) -> None:
    page = Page(docname)
    if page.is_assignment and page.notebook:
        notebook = page.notebook.relative_to(ROOT).as_posix()
        launchers = launch_addresses(read_yaml("_config.yml")["repository"], notebook)
        links = [f"{{download}}`Download the notebook </{notebook}>`"]
        links += [f"[Run on {name}]({url})" for name, url in launchers.items()]
        title, _, rest = versions.web_page(source.read(page.source)).partition("\n")
        text[0] = f"{title}\n\n{' · '.join(links)}\n{rest}"


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", _replace_source)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
