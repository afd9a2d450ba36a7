"""Find an exercise by its name, and import only the lecture whose text sets it."""

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from course_checker.cells import CHECK
from course_checker.kinds import Exercise
from course_checker.lectures import PACKAGE, parts, read, taught_parts, texts, whole


def set_by(text: Path) -> list[str]:
    """The names of the exercises that a lecture's text checks, in its order."""
    return list(dict.fromkeys(CHECK.findall(whole(text))))


@cache
def defined_by(lecture: str) -> dict[str, Exercise]:
    """The `EXERCISES` of every module in the exercises/ of this lecture's folder, by name."""
    package = importlib.import_module(f"{PACKAGE}.{lecture}.exercises")
    inside = pkgutil.iter_modules(getattr(package, "__path__", []), f"{package.__name__}.")
    modules = [package, *(importlib.import_module(entry.name) for entry in inside)]
    return {found.name: found for module in modules for found in getattr(module, "EXERCISES", ())}


class Catalogue(Mapping[str, Exercise]):
    """The course's exercises, by name. Listing the names imports nothing."""

    @cached_property
    def by_lecture(self) -> dict[int, list[str]]:
        """Without those in a part that is left out."""
        checked = {int(text.name[:2]): CHECK.findall(taught_parts(text)) for text in texts()}
        return {number: list(dict.fromkeys(names)) for number, names in checked.items()}

    @cached_property
    def problems(self) -> set[str]:
        """Those that are set in a problem set, after the chapter."""
        return {name for text in texts() for name in CHECK.findall(read(*parts(text)[1:]))}

    @cached_property
    def text_of(self) -> dict[str, Path]:
        """The first lecture to set each exercise."""
        found: dict[str, Path] = {}
        for text in texts():
            for name in set_by(text):
                found.setdefault(name, text)
        return found

    def __getitem__(self, name: str) -> Exercise:
        text = self.text_of[name]
        defined = defined_by(text.parent.name)
        if name not in defined:
            folder = f"{PACKAGE}/{text.parent.name}/exercises"
            raise LookupError(f"{text.name} checks {name!r}, but no EXERCISES in {folder} has it.")
        return defined[name]

    def __contains__(self, name: object) -> bool:
        return name in self.text_of

    def __iter__(self) -> Iterator[str]:
        return iter(self.text_of)

    def __len__(self) -> int:
        return len(self.text_of)
