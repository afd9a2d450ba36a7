"""A lecture as a page of the website: a notebook in the form that myst-nb reads."""

from collections.abc import Iterable, Iterator, Sequence

from nbformat import NotebookNode, v4

from course_tools.lectures import Lecture
from course_tools.publish import edition
from course_tools.publish.additions import Addition
from course_tools.settings import course_settings
from course_tools.source import METADATA

SPOILER = '<details class="spoiler">\n<summary>Show the result</summary>'


def chapter(
    lecture: Lecture, solutions: bool, files: Iterable[str], added: Sequence[Addition]
) -> NotebookNode:
    cells = edition.as_chapter(edition.read_cells(lecture, solutions))
    title = edition.title_of(lecture, cells) + (": solutions" if solutions else "")
    if solutions:
        links = {"The lecture, unsolved": f"../{lecture.name}.html"}
    else:
        links = {"Slides": f"../slides/{lecture.name}.html"}
        if course_settings(lecture.root).releases_solutions(lecture):
            links["Solutions"] = f"solutions/{lecture.name}.html"
    anchors = "".join(f'<a href="{address}">{text}</a>' for text, address in links.items())
    after = {cell.id: "".join(each.after(lecture, cell) for each in added) for cell in cells}
    # What follows the first cell is about the whole lecture, so it goes right under the title.
    top = f'<p class="versions">{anchors}</p>{after.pop(cells[0].id)}'
    opening = cells[0].source.partition("\n")[2]
    cells[0].source = f"# {title}\n\n{top}\n\n{opening}"
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    if read := [f"[`{name}`](<path:{name}>)" for name in files if name in code]:
        cells[0].source += f"\n\nThe code in this lecture reads {', '.join(read)}."

    shown: list[NotebookNode] = []
    for is_spoiler, run in edition.runs(cells):
        if is_spoiler:
            shown.append(v4.new_markdown_cell(SPOILER))
        for cell in run:
            shown += _for_myst(cell) if cell.cell_type == "code" else [cell]
            if html := after.get(cell.id):
                shown.append(v4.new_markdown_cell(html))
        if is_spoiler:
            shown.append(v4.new_markdown_cell("</details>"))
    metadata = {"kernelspec": METADATA["kernelspec"], "language_info": {"name": "python"}}
    notebook: NotebookNode = v4.new_notebook(cells=shown, metadata=metadata)
    return notebook


def _for_myst(cell: NotebookNode) -> Iterator[NotebookNode]:
    """The code, then a cell for each output, since myst-nb takes one alt text a cell."""
    roles = edition.roles(cell)
    if roles & {"hide-input", "setup"}:
        label = "Set-up" if "setup" in roles else "Code"
        folded = f"<summary>{label}</summary>\n\n~~~~python\n{cell.source}\n~~~~"
        yield v4.new_markdown_cell(f'<details class="folded">\n{folded}\n\n</details>')
    else:
        yield v4.new_code_cell(cell.source, metadata={"tags": sorted(roles & {"exercise"})})
    for output in cell.outputs:
        figure = edition.figure_of(output)
        options = {"image": {"alt": figure.alt, "width": f"{figure.width}px"}} if figure else {}
        metadata = {"tags": ["remove-input"], "mystnb": options}
        # myst-nb drops a cell that has no code, outputs and all.
        yield v4.new_code_cell("...", outputs=[output], metadata=metadata)
