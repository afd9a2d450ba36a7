"""The notebooks and the wheel that the site offers, in its folder downloads/.

Colab opens only files that are in a repository on GitHub, and those in notebooks/ need the rest of
the course. So its links lead to a branch that holds a copy of downloads/.
"""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup
from nbformat import NotebookNode

from course_tools.files import notebook_bytes, write_whole
from course_tools.lectures import Lecture, is_own_course
from course_tools.publish.standalone import standalone
from course_tools.publish.wheel import wheel_name, write_wheel
from course_tools.settings import course_settings

FOLDER = "downloads"
BRANCH = "colab-notebooks"
REQUIREMENTS = "requirements.txt"  # its address stays the same when the wheel's name changes
_GITHUB = re.compile(r"https?://(?:www\.)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?")


def links(lecture: Lecture, top: str = "") -> dict[str, str]:
    """Where to run a lecture, by label. `top` leads from the page to the top of the site."""
    colab = {"Open in Colab": address} if (address := colab_address(lecture)) else {}
    return colab | {
        "Download the notebook": f"{top}{FOLDER}/{quote(lecture.name)}.ipynb",
        "Download the wheel": f"{top}{FOLDER}/{quote(wheel_name())}",
    }


def colab_address(lecture: Lecture) -> str | None:
    if repository := _on_github(lecture.root):
        path = f"{repository}/blob/{BRANCH}/{quote(lecture.name)}.ipynb"
        return f"https://colab.research.google.com/github/{path}"
    return None


def after(lecture: Lecture, cell: NotebookNode) -> str:
    if cell.cell_type != "markdown" or not cell.source.startswith("# "):
        return ""
    anchors = Markup().join(
        Markup('<a href="{}"{}>{}</a>').format(address, " download" * ("//" not in address), label)
        for label, address in links(lecture, "../").items()
    )
    return str(Markup('<p class="versions downloads">{}</p>').format(anchors))


def write(lectures: Sequence[Lecture], folder: Path, report: Callable[[str], None]) -> None:
    report("Writing the notebooks to download, and the wheel")
    addresses = {each.name: address for each in lectures if (address := colab_address(each))}
    requirements = None
    if repository := _on_github(lectures[0].root):
        raw = f"https://raw.githubusercontent.com/{repository}/{BRANCH}"
        requirements = f"{raw}/{REQUIREMENTS}"
        write_whole(folder / FOLDER / REQUIREMENTS, f"{raw}/{quote(wheel_name())}\n".encode())
    for lecture in lectures:
        notebook = standalone(lecture, addresses, requirements)
        write_whole(folder / FOLDER / f"{lecture.name}.ipynb", notebook_bytes(notebook))
    write_wheel(folder / FOLDER)


def _on_github(root: Path) -> str | None:
    """The repository as OWNER/NAME. GitHub tells a workflow its own; an instructor's is private."""
    address = course_settings(root).repository
    if address is None and not is_own_course(root):
        address = f"{os.environ.get('GITHUB_SERVER_URL')}/{os.environ.get('GITHUB_REPOSITORY')}"
    return found[1] if (found := _GITHUB.fullmatch(address or "")) else None
