"""Run a kernel under bubblewrap: no network, and no files but its own and the installation."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from traitlets import Bool, List, Unicode
from traitlets.config import Configurable

from course_checker.course import COURSE, HANDED_OUT, SETTINGS, VARIABLE, has_settings
from course_checker.lectures import PACKAGE
from course_tools.errors import CourseError
from course_tools.execute import REPEATABLE

PACKAGES = ("course_utils", "course_checker", "course_lectures", "course_tools")
SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts")
PYTHON = ("bin", "lib", "lib64", "pyvenv.cfg")  # not all of a prefix, which may hold anything
WORK = "work"  # in a run's own folder: the working folder, with the notebook's files
HOME = "/tmp/home"


class Sandbox(Configurable):
    enabled = Bool(True, help="False lets students' code use your files and the network.")
    readable = List(Unicode(), help="More files and folders that students' code may read.")
    enabled.tag(config=True)
    readable.tag(config=True)

    def command(self, program: list[str], own: Path, course: Path) -> list[str]:
        """`program`, able to write in the folder `own` alone, and blind to the `course` folder."""
        if not self.enabled:
            return program
        command = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session"]
        command += ["--cap-drop", "ALL", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
        shown = list(dict.fromkeys(_installation()))
        inside = [path for path in shown if path.is_relative_to(course)]
        for path in (path for path in shown if path not in inside):
            command += ["--ro-bind-try", str(path), str(path)]
        for path in shown:
            if path not in inside and course.resolve().is_relative_to(path.resolve()):
                command += ["--tmpfs", str(path / course.resolve().relative_to(path.resolve()))]
        taught = _own_course(own, course)
        inside += [taught / SETTINGS, taught / PACKAGE]
        for path in [*inside, *(course / name for name in self.readable)]:
            command += ["--ro-bind-try", str(path), str(path)]
        for fonts in _font_lists():  # or each run would spend a second on making one
            command += ["--ro-bind", str(fonts), f"{HOME}/.cache/matplotlib/{fonts.name}"]
        command += ["--dir", HOME, "--bind", str(own), str(own), "--clearenv"]
        paths = os.pathsep.join(map(os.path.abspath, _python_path()))
        settings = {"HOME": HOME, "LANG": "C.UTF-8", "PYTHONPATH": paths}
        settings["PATH"] = f"{Path(sys.executable).parent}:/usr/bin:/bin"
        for name, value in (environment(own, course) | settings).items():
            command += ["--setenv", name, value]
        return [*command, "--", *program]

    def folder(self) -> tempfile.TemporaryDirectory[str]:
        """For one run. With no network, the kernel needs a path short enough for a socket."""
        parent = "/tmp" if self.enabled else None
        return tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)

    def require(self, course: Path) -> None:
        """Raise unless the sandbox works here, or the instructor has chosen to do without."""
        if not self.enabled:
            return
        cause = "that needs Linux"
        if sys.platform == "linux":
            with self.folder() as own:
                trial = self.command([sys.executable, "-c", "import ipykernel"], Path(own), course)
                try:
                    done = subprocess.run(trial, cwd=own, capture_output=True, text=True)
                except FileNotFoundError:
                    cause = "bubblewrap is not installed (`sudo apt install bubblewrap`)"
                else:
                    if done.returncode == 0:
                        return
                    cause = f"bubblewrap fails here ({done.stderr.strip()[-300:]})"
        raise CourseError(
            f"Nothing was run. Students' code cannot be isolated, since {cause}. Without "
            "isolation it can read and change all your files, and use the network. To allow "
            "that, add --no-sandbox to `course grade`, or put `c.Sandbox.enabled = False` in "
            "nbgrader_config.py."
        )


def environment(own: Path, course: Path) -> dict[str, str]:
    """What a kernel needs to be told, in a sandbox or not."""
    settings = {"NBGRADER_EXECUTION": "autograde", "PIP_NO_INDEX": "1"}
    return REPEATABLE | settings | {VARIABLE: str(_own_course(own, course))}


def _own_course(own: Path, course: Path) -> Path:
    """Where the instructor's own lectures are, if anywhere. Never among a student's files."""
    handed_out = own / WORK / HANDED_OUT
    places = filter(has_settings, [handed_out, course, *course.parents])
    return next(places, COURSE or handed_out)


def _python_path() -> list[str]:
    return list(filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))


def _installation() -> Iterator[Path]:
    yield from map(Path, SYSTEM)
    home = Path(sys._base_executable).parents[1]  # type: ignore[attr-defined]
    for prefix in (Path(sys.base_prefix).resolve(), Path(sys.base_prefix), home, Path(sys.prefix)):
        if not prefix.is_relative_to("/usr"):
            yield from (prefix / part for part in PYTHON)
    yield from (Path(path) for path in sys.path if path.endswith("-packages"))
    yield from packages()


def packages() -> list[Path]:
    """The course's code, without the checkout around it."""
    specs = filter(None, map(find_spec, PACKAGES))
    return [Path(spec.origin).parent for spec in specs if spec.origin]


@cache
def _font_lists() -> list[Path]:
    import matplotlib.font_manager

    return sorted(Path(matplotlib.get_cachedir()).glob("fontlist-*.json"))
