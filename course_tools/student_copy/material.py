"""Which files are handed out."""

import html
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from course_tools.build import generated
from course_tools.checker_files import checker_files
from course_tools.enclosures import KEY, enclosures
from course_tools.lectures import find_lectures, is_own_course
from course_tools.presenter import presenters_notebook
from course_tools.settings import Settings, course_settings


def material(root: Path, presenter: bool = False) -> Iterator[tuple[str, NotebookNode | bytes]]:
    """Each file's name in the copy, where figures/ sits beside the notebooks, and its content."""
    settings, is_own = course_settings(root), is_own_course(root)
    folders, texts = {""}, []
    for lecture in find_lectures(root=root):
        if presenter:
            versions = {"": moved_up(presenters_notebook(lecture), folders=2)}
        else:
            versions = {"": moved_up(generated(lecture, solutions=False), folders=1)}
            if settings.releases_solutions(lecture):
                versions["solutions/"] = moved_up(generated(lecture, solutions=True), folders=1)
        for folder, notebook in versions.items():
            folders.add(folder)
            texts += [cell.source for cell in notebook.cells]
            yield folder + lecture.notebook().name, notebook
            for name, content in enclosures(lecture, notebook.cells).items():
                yield folder + name, content
    for folder in sorted(folders):
        yield f"{folder}rise.css", (root / "notebooks" / folder / "rise.css").read_bytes()
    for path in sorted((root / "figures").glob("*.svg")):
        if not is_own or any(path.name in text for text in texts):
            yield f"figures/{path.name}", path.read_bytes()
    if is_own:
        yield "README.md", _front_page(settings).encode()
        yield from checker_files(root).items()


def _front_page(settings: Settings) -> str:
    lines = [f"<h1>{html.escape(settings.title)}</h1>"]
    lines += [
        f"<p>{html.escape(text)}</p>" for text in (settings.name, settings.repository) if text
    ]
    lines.append("Run `jupyter lab` in this folder, and open the first notebook.")
    lines.append("To get new lectures and solutions, run `course init` again. It keeps your work.")
    return "\n\n".join(lines) + "\n"


def moved_up(notebook: NotebookNode, folders: int) -> NotebookNode:
    for key in ("descent", KEY):
        notebook.metadata.pop(key, None)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace("../" * folders + "figures/", "figures/")
    return notebook
