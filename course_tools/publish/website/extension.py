"""A Sphinx extension, for text that was written for Jupyter and GitHub."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote, urlsplit

from docutils import nodes
from markdown_it import MarkdownIt
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from course_tools.lectures import ROOT
from course_tools.publish.numbering import TAG, formula_id
from course_tools.publish.website import search

DOCSTRINGS = MarkdownIt("commonmark", {"html": False}).enable("table")
# A line such as "l1, l2: the penalties." starts an item in a list of settings.
SETTING = re.compile(r"(?<=[.\n]\n)([a-z_0-9]+(?:, [a-z_0-9]+)*): ")


def keep_tags(app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx would wrap a formula with several rows in `split`, where \\tag is not allowed."""
    for formula in doctree.findall(nodes.math_block):
        formula[:] = [nodes.Text(rf"\[{formula.astext()}\]")]
        formula["no-wrap"] = formula["nowrap"] = True


def unlink_unpublished(app: Sphinx, doctree: nodes.document) -> None:
    """A link to code, or to a page that is held back, becomes text. A broken one still warns."""
    for link in list(doctree.findall(addnodes.pending_xref)):
        target = link["reftarget"].partition("#")[0]
        if link["reftype"] != "myst" or link.get("refdomain") == "doc" or not target:
            continue
        path = posixpath.normpath(posixpath.join(posixpath.dirname(app.env.docname), target))
        elsewhere = not path.startswith(("docs/", "notebooks/"))
        if elsewhere or any((root / path).exists() for root in (app.config.course_root, ROOT)):
            link.replace_self(link.children)


def unquote_pictures(app: Sphinx, doctree: nodes.document) -> None:
    """Markdown writes a space or an é as %20 or %C3%A9, and Sphinx would look for that file."""
    for image in doctree.findall(nodes.image):
        if not urlsplit(image["uri"]).scheme:
            image["uri"] = unquote(image["uri"])


def add_anchors(app: Sphinx, doctree: nodes.document) -> None:
    """Give an address to each numbered formula, and each row of the formula sheet and glossary."""
    for formula in list(doctree.findall(nodes.math_block)):
        if ids := [formula_id(number) for number in TAG.findall(formula.astext())]:
            formula.parent.insert(formula.parent.index(formula), nodes.target(ids=ids))
    if app.env.docname in search.LISTS:
        for row in doctree.findall(nodes.row):
            if isinstance(row.parent, nodes.tbody):
                row["names"].append(f"term {row[0].astext().lower()}")
                doctree.set_id(row)


def skip_sphinx_search(app: Sphinx, doctree: nodes.document) -> None:
    """search.py writes the index. Of Sphinx's search we keep the page and the stemmer."""
    app.env.metadata[app.env.docname]["no-search"] = ""


def read_docstring_as_markdown(
    app: Sphinx, what: str, name: str, documented: object, options: Any, lines: list[str]
) -> None:
    if html := DOCSTRINGS.render(SETTING.sub(r"- `\1`: ", "\n".join(lines))):
        lines[:] = [".. raw:: html", "", *(f"   {line}" for line in html.splitlines()), ""]


def skip_fields(
    app: Sphinx, what: str, name: str, member: object, skip: bool, options: Any
) -> bool:
    """Fields are in their class's signature already."""
    return skip or not (callable(member) or isinstance(member, property | classmethod))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("course_root", ROOT, "env")
    app.set_html_assets_policy("always")  # MathJax starts every page's script
    app.connect("doctree-read", unquote_pictures, priority=400)  # before they are collected
    for change in (keep_tags, add_anchors, unlink_unpublished, skip_sphinx_search):
        app.connect("doctree-read", change)
    app.connect("autodoc-process-docstring", read_docstring_as_markdown)
    app.connect("autodoc-skip-member", skip_fields)
    app.connect("build-finished", search.write_index)
    return {"parallel_read_safe": True}
