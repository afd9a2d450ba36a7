"""Find assignments by name, or by a lecture's number. This needs no nbgrader."""

from collections.abc import Sequence
from pathlib import Path

from course_tools.errors import CourseError


def find_assignments(folder: Path, wanted: Sequence[str] = ()) -> list[str]:
    """The names of these assignments of the course in `folder`; all of them by default."""
    if not (folder / "source").is_dir():
        raise CourseError(f"{folder} is not a course folder; `course assignments` makes one.")
    names = sorted(path.name for path in (folder / "source").glob("[!.]*/"))
    found = []
    for word in wanted:
        key = Path(word).name.removesuffix(".ipynb")
        like = [name for name in names if name.startswith(f"{key.zfill(2)}_") or name[3:] == key]
        if key not in names and len(like) != 1:
            raise CourseError(f"There is no assignment {word!r}. Choose from: {', '.join(names)}.")
        found.append(key if key in names else like[0])
    return found or names
