"""One cell, from the form that a notebook shows back to the form in which it is written."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from nbformat import NotebookNode, v4

from course_tools.errors import CourseError
from course_tools.keep.myst import label
from course_tools.markers import MARKER, split_solutions
from course_tools.source import MARKING, MODEL, NOTE, SLIDE_TYPES, SOLVED_MODEL, TAGS

_FIGURES = re.compile(r"""(?<=[("'])(\.\./)*figures/""")
_INLINE = re.compile(r"\s+### SOLUTION\s*$")


def differs(shown: NotebookNode, saved: NotebookNode) -> bool:
    def look(cell: NotebookNode) -> tuple[object, ...]:
        return cell.cell_type, cell.source.strip(), set(_tags(cell)), _title(cell)

    return look(shown) != look(saved)


def as_written(saved: NotebookNode) -> NotebookNode:
    """A cell that was added."""
    if saved.cell_type == "raw":
        raise CourseError(f"{label(saved)} is a raw cell. Make it code or Markdown, or delete it.")
    tags = saved.metadata.get("tags", [])
    if "answer" in tags or ("exercise" in tags and not MARKER.search(saved.source)):
        raise CourseError(
            f"{label(saved)} is a copy or a piece of an exercise, with no solution marked. "
            "Delete it, or join it to its exercise again."
        )
    text = saved.source.strip("\n") if saved.cell_type == "code" else _prose(saved.source)
    return _cell(saved.cell_type, text, _tags(saved), _title(saved))


def rewritten(written: NotebookNode, shown: NotebookNode, saved: NotebookNode) -> NotebookNode:
    """`written` with the changes that made `saved` of `shown`. Code is left to `recoded`."""
    text = written.source
    if saved.cell_type == "markdown":  # a line that is unchanged keeps its links
        lines = dict(zip(_prose(shown.source).split("\n"), text.split("\n"), strict=False))
        text = "\n".join(lines.get(line, line) for line in _prose(saved.source).split("\n"))
    before, after = _tags(shown), _tags(saved)
    tags = [tag for tag in written.metadata.get("tags", []) if tag in after or tag not in before]
    if added := [tag for tag in after if tag not in before]:
        if set(added) & set(SLIDE_TYPES):
            tags = [tag for tag in tags if tag not in SLIDE_TYPES]
        tags += added
    title = written.metadata.get("title") if _title(shown) == _title(saved) else _title(saved)
    starts_slide = {"slide", "subslide", "skip"} & set(tags)
    return _cell(written.cell_type, text, tags, title if starts_slide else None)


def recoded(written: str, edits: Sequence[tuple[str, str]]) -> tuple[str, bool]:
    """The marked code after each edit, (shown, saved), of its blank or its solved version.

    With it comes whether an edit was left out, as an answer that was tried in the blank.
    """
    lines, tried = written.split("\n"), False
    _, solved = split_solutions(written)
    changes: set[tuple[int, int, tuple[str, ...]]] = set()
    for edit in edits:
        shown, saved = (text.removeprefix(MARKING).strip("\n") for text in edit)
        is_solved = shown == solved.strip("\n")
        if (found := _changes(lines, shown, saved, is_solved)) is not None:
            changes.update(found)
        elif is_solved:
            raise CourseError(
                f"a change near `{saved.splitlines()[0]}` reaches both into its solution and out "
                "of it, so what students see is unclear. Make it in two steps, or in the source."
            )
        else:
            tried = True
    end = len(lines)
    for start, stop, new in sorted(changes, reverse=True):
        if stop > end:
            raise CourseError(f"`{lines[start]}` was changed in two ways. Make them the same.")
        lines[start:stop], end = new, start
    return "\n".join(lines), tried


def _changes(
    written: list[str], shown: str, saved: str, is_solved: bool
) -> list[tuple[int, int, tuple[str, ...]]] | None:
    """(start, stop, the lines in their place) in `written`. None if one has no certain place."""
    before, after = shown.split("\n"), saved.split("\n")
    secret = _in_solution(written)
    if is_solved:
        there = [_INLINE.sub("", line) for line in written]
    else:
        there = ["\0" if hidden else line for line, hidden in zip(written, secret, strict=True)]
    blocks = SequenceMatcher(None, before, there, autojunk=False).get_matching_blocks()
    place = {a + n: b + n for a, b, size in blocks for n in range(size)}
    place |= {-1: -1, len(before): len(written)}

    found = []
    for action, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if action == "equal":
            continue
        if not place.keys() >= ({a - 1, a} if a == b else set(range(a, b))):
            return None
        if a == b:  # at the edge of a solution it goes inside, where it gives nothing away
            opens = place[a] > place[a - 1] + 1 and "BEGIN" in written[place[a] - 1]
            at = place[a] if opens else place[a - 1] + 1
            found.append((at, at, tuple(after[c:d])))
        elif b - a == d - c:
            for old, line in zip(range(a, b), after[c:d], strict=True):
                marker = "".join(_INLINE.findall(written[place[old]]))
                found.append((place[old], place[old] + 1, (line + marker,)))
        elif any(map(MARKER.search, written[place[a] : place[b - 1] + 1])):
            return None
        else:
            found.append((place[a], place[b - 1] + 1, tuple(after[c:d])))
    return found


def _in_solution(written: list[str]) -> list[bool]:
    found, inside = [], False
    for line in written:
        inside |= line.strip() == "### BEGIN SOLUTION"
        found.append(inside or bool(MARKER.search(line)))
        inside &= line.strip() != "### END SOLUTION"
    return found


def _prose(shown: str) -> str:
    """Without the fold round a note or a model answer, and with the source's paths."""
    text = shown.strip().removeprefix(SOLVED_MODEL.format(""))
    for opening in (form.partition("{}")[0].strip() for form in (NOTE, MODEL)):
        above, fold, rest = text.partition(opening)
        if fold:  # there may be new text on either side of it
            pieces = above, *rest.rsplit("</details>", 1)
            text = "\n\n".join(piece.strip() for piece in pieces if piece.strip())
    return _FIGURES.sub("../figures/", text)


def _tags(cell: NotebookNode) -> list[str]:
    """Its place on the slides, and its roles."""
    roles = [tag for tag in cell.metadata.get("tags", []) if tag in TAGS]
    place = cell.metadata.get("slideshow", {}).get("slide_type")
    return list(dict.fromkeys([place, *roles] if place in SLIDE_TYPES else roles))


def _title(cell: NotebookNode) -> str | None:
    return cell.metadata.get("slideshow", {}).get("title") or None


def _cell(kind: str, text: str, tags: list[str], title: str | None) -> NotebookNode:
    metadata = {key: value for key, value in {"tags": tags, "title": title}.items() if value}
    cell: NotebookNode = v4.new_code_cell(text) if kind == "code" else v4.new_markdown_cell(text)
    cell.metadata.update(metadata)
    return cell
