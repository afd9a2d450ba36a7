"""Run a lecture's live figures before the camera, and keep the frames for the next build."""

import ast
import hashlib
import shutil
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import pooch
from nbformat import NotebookNode, v4

from course_checker.extras import missing_for
from course_tools.dependencies import code_digest
from course_tools.enclosures import enclosures, record_of
from course_tools.errors import CourseError
from course_tools.execute import execute
from course_tools.files import write_whole
from course_tools.lectures import Lecture, is_own_course
from course_tools.publish import edition
from course_tools.source import METADATA
from course_tools.syntax import parse, split_magic

LIBRARIES = ("numpy", "scipy", "scikit-learn", "matplotlib", "pillow")
KEPT = 4  # recordings of one lecture in the cache
AIM = "from course_tools.publish.frames.camera import aim as _aim\n_aim({!r})"


def live_in(cell: NotebookNode) -> list[edition.Figure]:
    return [figure for figure in edition.figures_in(cell) if figure.live]


def recording(lecture: Lecture, solutions: bool, report: Callable[[str], None]) -> Path | None:
    """A zip file with a folder for each live figure, or None if there is nothing to record."""
    cells = cells_to_run(edition.read_cells(lecture, solutions))
    if not cells:
        return None
    files = enclosures(lecture, cells)
    causes = (
        [(cell.id, cell.source) for cell in cells],
        code_digest(lecture, cells),
        record_of(files),
        [version(library) for library in LIBRARIES],
        [Path(__file__).with_name(name).read_bytes() for name in ("camera.py", "stops.py")],
    )
    digest = hashlib.sha256(ascii(causes).encode()).hexdigest()[:16]
    archive = Path(pooch.os_cache("descent"), "frames", lecture.name, f"{digest}.zip")
    if not archive.exists():
        if missing := missing_for(lecture.source):
            report(f"{lecture.name} keeps its stills: recording needs {' and '.join(missing)}")
            return None
        report(f"Recording the live figures of {lecture.name}")
        write_whole(archive, _record(lecture, cells, files))
        for old in sorted(archive.parent.glob("*.zip"), key=lambda p: -p.stat().st_mtime)[KEPT:]:
            old.unlink(missing_ok=True)
    return archive


def cells_to_run(cells: list[NotebookNode]) -> list[NotebookNode]:
    """A figure that names only what the set-up imports needs only that; others, all before them."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    setup = [cell for cell in code if "setup" in edition.roles(cell)]
    aliases = [node for cell in setup for node in _nodes(cell) if isinstance(node, ast.alias)]
    imported = {alias.asname or alias.name for alias in aliases}
    needed = set()
    for place, cell in enumerate(code):
        if live_in(cell):
            alone = {node.id for node in _nodes(cell) if isinstance(node, ast.Name)} <= imported
            needed |= {other.id for other in [*(setup if alone else code[:place]), cell]}
    return [cell for cell in code if cell.id in needed]


def _nodes(cell: NotebookNode) -> list[ast.AST]:
    return list(ast.walk(parse(split_magic(cell.source)[1]) or ast.Pass()))


def _record(lecture: Lecture, cells: list[NotebookNode], files: dict[str, bytes]) -> bytes:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        frames, notebook = Path(scratch, "frames"), v4.new_notebook(metadata=METADATA)
        frames.mkdir()
        for cell in cells:
            if live_in(cell):
                notebook.cells.append(v4.new_code_cell(AIM.format(str(frames / cell.id))))
            notebook.cells.append(cell)
        try:
            execute(notebook, files, course=lecture.root if is_own_course(lecture.root) else None)
        except CourseError as error:
            raise CourseError(f"{lecture.source.name}, recording frames: {error}") from error
        return Path(shutil.make_archive(str(frames), "zip", frames)).read_bytes()
