"""A lecture that needs a package which the course does not install says `require("name")`."""

import re
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from course_checker.lectures import read

_REQUIRE = re.compile(r"""^require\(\s*["'](\w+)["']""", re.MULTILINE)


def required_by(text: Path) -> list[str]:
    """The packages that a lecture's text declares, by the names that import them."""
    return _REQUIRE.findall(read(text))


def missing_for(text: Path) -> list[str]:
    """Those of them that are not installed. This imports none of them."""
    return [package for package in required_by(text) if find_spec(package) is None]


class Deferred:
    """Stands for a module, and imports it at its first use."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Python's tools, such as `copy` and pytest, ask for these
            raise AttributeError(name)
        return getattr(import_module(self._module), name)


def import_deferred(uses: dict[str, Any]) -> None:
    """Import now, so that a missing package is an error and not a verdict on somebody's answer."""
    for value in uses.values():
        if isinstance(value, Deferred):
            import_module(value._module)
