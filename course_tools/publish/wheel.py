"""Build the running course as a wheel, with no network, from a checkout or from an installation."""

import tomllib
from functools import cache
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from course_checker.lectures import INSTALLED
from course_tools.lectures import ROOT
from course_tools.version import running_version

_version = cache(running_version)


def wheel_name() -> str:
    return f"descent_course-{_version()}-py3-none-any.whl"


def write_wheel(folder: Path) -> None:
    """In an installation, the material and the settings lie one folder below the packages."""
    top = INSTALLED.parent
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    licence = (ROOT / "LICENSE").relative_to(top).as_posix()
    settings["project"] |= {"dynamic": [], "version": _version(), "license-files": [licence]}
    wheel = settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    wheel["force-include"] = {str(ROOT / name): to for name, to in wheel["force-include"].items()}
    wheel["ignore-vcs"] = True  # an environment may lie in a folder that git ignores
    builder = WheelBuilder(str(top), config=settings)
    list(builder.build(directory=str(folder), versions=["standard"]))
