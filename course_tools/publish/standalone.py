"""A lecture as one notebook that needs no file beside it."""

import base64
import hashlib
import mimetypes
import re
import textwrap
import zlib
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

import resvg_py
from nbformat import NotebookNode, v4

from course_checker.course import HANDED_OUT, VARIABLE
from course_tools.checker_files import checker_files
from course_tools.enclosures import enclosures
from course_tools.errors import CourseError
from course_tools.lectures import Lecture
from course_tools.publish import edition
from course_tools.source import METADATA, unlink_lectures

PIP = '%pip install --quiet "ipywidgets!=8.1.9"'  # that version shows nothing in VS Code
INSTALL = """\
# This installs the course if it is missing, as it is in Colab.
from glob import glob
from importlib import invalidate_caches
from importlib.util import find_spec

if find_spec("course_utils") is None:
    if wheel := max(glob("descent_course-*-any.whl"), default=None):
        {pip} $wheel
    else:
        {otherwise}
    invalidate_caches()"""
ASK_FOR_WHEEL = """\
raise ModuleNotFoundError(
            "The course is not installed. Download its wheel from the top of the lecture's web "
            "page, and put it beside this notebook (in Colab, under Files). Then run this again."
        )"""
UNPACK = """\
#@title The files that this lecture reads. This writes those that are missing.
import base64, os, pathlib, zlib

for _name, _packed in {{
{files}
}}.items():
    if not (_path := pathlib.Path(_name)).exists():
        _path.parent.mkdir(parents=True, exist_ok=True)
        _path.write_bytes(zlib.decompress(base64.b64decode(_packed)))"""
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab; for the others
OFF_SLIDES = {"slideshow": {"slide_type": "skip"}, "tags": ["setup"]}

# Code comes first in the pattern, so that an example of Markdown is left as it is.
_PICTURE = re.compile(
    r"(?P<ticks>`+).*?(?P=ticks)"
    r"|(?P<before>!\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(\s*|<img\b[^>]*?\bsrc=[\"'])"
    r"(?P<address><[^>]+>|(?<=[\"'])[^\"']+|[^\s)]+)",
    re.DOTALL,
)
_LECTURE = re.compile(r"(?<=\]\()(\d\d_\w+)\.ipynb[^)]*")


def standalone(
    lecture: Lecture, addresses: Mapping[str, str], requirements: str | None
) -> NotebookNode:
    """The student's notebook, with the same cell ids, after cells that fetch what it needs.

    `addresses` has the lectures that can be linked to, by name. `requirements` is the address of
    a file that tells pip where the wheel is.
    """
    cells = edition.read_cells(lecture)
    for cell in cells:
        if cell.cell_type == "markdown":
            text = unlink_lectures(cell.source, keep={name[:2] for name in addresses})
            text = _LECTURE.sub(lambda link: addresses.get(link[1], link[0]), text)
            cell.source = _with_pictures(text, lecture.notebook().parent)
    fetch = f"{PIP} --requirement {requirements}" if requirements else ASK_FOR_WHEEL
    install = INSTALL.format(pip=PIP, otherwise=fetch)
    first = [v4.new_code_cell(install, id="install", metadata=OFF_SLIDES)]
    if unpack := _unpacker(enclosures(lecture, cells), checker_files(lecture.root)):
        first.append(v4.new_code_cell(unpack, id="files", metadata=OFF_SLIDES | FOLDED))
    notebook: NotebookNode = v4.new_notebook(cells=first + cells, metadata=METADATA)
    return notebook


def _with_pictures(text: str, folder: Path) -> str:
    def inline(found: re.Match[str]) -> str:
        address = (found["address"] or "").strip("<>")
        if not address or re.match(r"\w+:|//", address):
            return found[0]
        return found["before"] + _data_url(folder / unquote(address))

    return _PICTURE.sub(inline, text)


def _data_url(path: Path) -> str:
    """Colab shows neither attachments nor SVG in text, so a diagram becomes a PNG."""
    if not path.is_file():
        raise CourseError(f"A lecture shows the picture {path}, which is missing.")
    kind, content = mimetypes.guess_type(path)[0], path.read_bytes()
    if kind == "image/svg+xml":
        drawn = resvg_py.svg_to_bytes(svg_path=str(path), background="white", dpi=96)
        kind, content = "image/png", bytes(drawn)
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def _unpacker(enclosed: Mapping[str, bytes], course: Mapping[str, bytes]) -> str:
    """Each edition of an instructor's course gets a folder, so that none overwrites another."""
    folder = f".course-{hashlib.sha256(ascii(sorted(course.items())).encode()).hexdigest()[:8]}"
    files = {**enclosed, **{f"{folder}/{name}": data for name, data in course.items()}}
    packed = {name: base64.b64encode(zlib.compress(data)).decode() for name, data in files.items()}
    lines = "\n".join(f"{name!r}: {text!r}," for name, text in packed.items())
    code = UNPACK.format(files=textwrap.indent(lines, "    ")) if files else ""
    if course:
        code += f'\nos.environ["{VARIABLE}"] = os.path.abspath("{folder}/{HANDED_OUT}")'
    return code
