"""The index that static/site.search.js reads. It is a script, so that it loads from a folder too.

Sphinx's own search finds pages, not sections, and reads neither numbers nor formulas.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from docutils import nodes
from markupsafe import Markup
from sphinx import addnodes
from sphinx.application import Sphinx

from course_tools.publish.numbering import TAG, formula_id

LISTS = ("docs/formulas", "docs/glossary")  # each row of these is a result of its own
_NOT_TEXT = nodes.math | nodes.math_block | nodes.raw


@dataclass
class Entry:
    """A place that a search can lead to."""

    address: str
    title: str
    within: str  # the title of its page, and for a formula that of its section too
    passages: list[list[str]] = field(default_factory=list)  # each has text and TeX by turns


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        names = sorted(app.env.found_docs - {"index"})
        entries = [
            asdict(entry)
            for name in names
            if not name.startswith("notebooks/solutions/")
            for section in app.env.get_doctree(name).findall(nodes.section)
            for entry in _entries(section, name, app.env.titles[name].astext())
        ]
        text = f"descent.index = {json.dumps(entries, separators=(',', ':'))};"
        (app.outdir / "searchindex.js").write_text(text, encoding="utf-8")


def _entries(section: nodes.section, name: str, page: str) -> Iterator[Entry]:
    """The section's formulas, terms and API names; then the rest, without its subsections."""
    title = section[0].astext()
    within = "API reference" if name.startswith("api/") else page
    whole = Entry(f"{name}.html#{section['ids'][0]}", title, within)
    for block in _blocks(section):
        if isinstance(block, addnodes.desc):
            yield from _api_entries(block, name, f"{within} › {page}")
        elif isinstance(block, nodes.math_block):
            tex = block.astext().removeprefix(r"\[").removesuffix(r"\]")
            for number in TAG.findall(tex):
                address, formula = f"{name}.html#{formula_id(number)}", ["", TAG.sub("", tex)]
                yield Entry(address, f"Formula ({number})", f"{page} › {title}", [formula])
        elif isinstance(block, nodes.row) and name in LISTS:
            address = f"{name}.html#{block['ids'][0]}"
            yield Entry(address, block[0].astext(), page, [_passage(block[1])])
        else:
            whole.passages.append(_passage(block))
    if whole.passages or name not in LISTS:
        yield whole


def _blocks(parent: nodes.Element) -> Iterator[nodes.Element]:
    wanted = nodes.paragraph | nodes.row | nodes.math_block | nodes.literal_block | addnodes.desc
    for child in parent.children:
        if isinstance(child, wanted):
            yield child
            if isinstance(child, nodes.paragraph):
                yield from child.findall(nodes.math_block)
        elif isinstance(child, nodes.Element) and not _is_left_out(child):
            yield from _blocks(child)


def _is_left_out(node: nodes.Element) -> bool:
    return isinstance(node, nodes.section | nodes.thead) or "cell_output" in node["classes"]


def _api_entries(described: addnodes.desc, name: str, within: str) -> Iterator[Entry]:
    for member in described.findall(addnodes.desc):
        signature = next(member.findall(addnodes.desc_signature))
        content = next(member.findall(addnodes.desc_content))
        docstring = [[Markup(n.astext()).striptags()] for n in content if isinstance(n, nodes.raw)]
        *owner, title = signature["fullname"].split(".")
        address = f"{name}.html#{signature['ids'][0]}"
        yield Entry(address, title, " › ".join([within, *owner]), docstring)


def _passage(block: nodes.Node) -> list[str]:
    pieces = [""]
    for node in block.findall():
        if isinstance(node, nodes.math):
            pieces += [node.astext(), ""]
        elif isinstance(node, nodes.entry) and node is not block and node.parent.index(node):
            pieces[-1] += " · "
        elif isinstance(node, nodes.Text) and not isinstance(node.parent, _NOT_TEXT):
            pieces[-1] += node.astext()
    return pieces
