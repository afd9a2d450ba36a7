"""Where the course material is, and which lectures it holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from course_checker.course import SETTINGS, has_settings
from course_checker.lectures import INSTALLED, PACKAGE, available, texts, texts_in
from course_tools.errors import CourseError
from course_tools.settings import ROOT, course_root, course_settings

__all__ = ["ROOT", "Lecture", "find_lectures", "is_own_course", "lectures_folder"]


def is_own_course(root: Path) -> bool:
    """Whether it is an instructor's folder, which draws on the installed course."""
    return root != ROOT and has_settings(root)


def lectures_folder(root: Path) -> Path:
    """A wheel installs it as a package, apart from the rest of the material."""
    return INSTALLED if root == ROOT else root / PACKAGE


@dataclass(frozen=True)
class Lecture:
    """One lecture's files. `name` is like "04_logistic_regression".

    `root` is the course's folder. It has the notebooks and figures of every lecture that is taught.
    """

    name: str
    root: Path = ROOT

    @property
    def folder(self) -> Path:
        """All that is written by hand for the lecture. It has the name without the number."""
        own, ours = lectures_folder(self.root) / self.name[3:], INSTALLED / self.name[3:]
        text = f"{self.name}.md"
        borrowed = is_own_course(self.root) and not (own / text).exists() and (ours / text).exists()
        return ours if borrowed else own

    @property
    def is_own(self) -> bool:
        """Whether an instructor has written it, or copied it to change it."""
        return is_own_course(self.root) and self.folder.parent != INSTALLED

    @property
    def source(self) -> Path:
        return self.folder / f"{self.name}.md"

    def modules(self, inside: str = "") -> dict[str, Path]:
        """Its Python files, or those of one folder inside it, by the names that import them."""
        found = {}
        for path in sorted((self.folder / inside).rglob("*.py")):
            parts = path.relative_to(self.folder.parent).with_suffix("").parts
            found[".".join((PACKAGE, *parts)).removesuffix(".__init__")] = path
        return found

    def notebook(self, solutions: bool = False) -> Path:
        folder = "notebooks/solutions" if solutions else "notebooks"
        return self.root / folder / f"{self.name}.ipynb"


def find_lectures(wanted: Sequence[str] = (), root: Path | None = None) -> list[Lecture]:
    """The lectures given by number ("4", "04"), name or file name; by default, all those taught."""
    root = root or course_root()
    course_settings(root)  # which refuses bad ones
    taught = texts(root) if has_settings(root) else texts_in(lectures_folder(root))
    lectures = [Lecture(text.stem, root) for text in taught]
    known = {
        key: lecture
        for lecture in lectures
        for key in (lecture.name, lecture.name[:2], lecture.folder.name)
    }
    keys = [Path(word).stem.zfill(2) for word in wanted]
    for word, key in zip(wanted, keys, strict=True):
        if key not in known:
            numbers = ", ".join(lecture.name[:2] for lecture in lectures)
            if has_settings(root) and any(key in (t.stem, t.stem[:2]) for t in available(root)):
                raise CourseError(f"Lecture {word} is not among the `lectures` in {SETTINGS}.")
            raise CourseError(f"There is no lecture {word!r}. The lectures are {numbers}.")
    return [known[key] for key in keys] or lectures
