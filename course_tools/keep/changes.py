"""Work out a lecture's new source, from the cells that its notebook was given and has now."""

from collections.abc import Iterator, Sequence

from nbformat import NotebookNode

from course_checker.lectures import parts
from course_tools.errors import CourseError
from course_tools.keep.cells import as_written, differs, recoded, rewritten
from course_tools.keep.myst import Piece, join, label, split
from course_tools.lectures import Lecture
from course_tools.parts import leave_out, untaught
from course_tools.presenter import ANSWER
from course_tools.source import all_cells, cell_ids


class Changes:
    """`texts` has the new text of each file that changes, and `news` a line for each change.

    The source's cells are numbered through both of its files. A cell that the notebook does not
    show follows the one above it, or, in a part that is left out, goes before the one below it.
    """

    def __init__(
        self, lecture: Lecture, shown: Sequence[NotebookNode], saved: Sequence[NotebookNode]
    ) -> None:
        files = {file: split(file) for file in parts(lecture.source)}
        self.pieces = [piece for _, pieces in files.values() for piece in pieces]
        self.in_text = len(files[lecture.source][1])  # the rest are in the problem set
        self.shown = {cell.id: cell for cell in shown}
        self.news: list[str] = []
        self._number(lecture)
        self.saved = dict(self._identified(saved))

        new: tuple[list[Piece], list[Piece]] = [], []
        for is_problem, piece in self._laid_out():
            new[is_problem].append(piece)
        self.texts = {
            file.name: join(head, pieces)
            for (file, (head, old)), pieces in zip(files.items(), new, strict=False)
            if pieces != old
        }

    def _number(self, lecture: Lecture) -> None:
        """Find the piece from which each shown cell was made. The course makes a few itself."""
        placed = all_cells(lecture)
        cells = [cell for cell, _ in placed]
        gone, taught = untaught(lecture, cells), [cell for cell, _ in leave_out(lecture, placed)]
        ids = dict(zip(map(id, taught), cell_ids(taught), strict=True))
        self.numbers: dict[str, int] = {}
        self.left_out: set[int] = set()
        self.opening = ""  # the id of the cell that opens the problem set
        number = 0
        for place, cell in enumerate(cells):
            if number < len(self.pieces) and cell.source == self.pieces[number].cell.source:
                if place in gone:
                    self.left_out.add(number)
                elif ids.get(id(cell)) in self.shown:
                    self.numbers[ids[id(cell)]] = number
                number += 1
            elif number == self.in_text:
                self.opening = ids.get(id(cell), "")

    def _identified(self, saved: Sequence[NotebookNode]) -> Iterator[tuple[str, NotebookNode]]:
        """Each cell under the id that it was given, though cutting and pasting may change that."""
        free = dict(self.shown)
        found: dict[int, str] = {}
        for key in ("id", "source"):
            for place, cell in enumerate(saved):
                same = (i for i, other in free.items() if other[key] == cell[key])
                identity = next((i for i in same if free[i].cell_type == cell.cell_type), None)
                if identity and place not in found:
                    found[place] = free.pop(identity).id
        for place, cell in enumerate(saved):
            yield found.get(place, f"new {place}"), cell

    def _laid_out(self) -> Iterator[tuple[bool, Piece]]:
        """The new source's pieces, each with whether it is in the problem set."""
        kept = {i: n for i, n in self.numbers.items() if {i, i + ANSWER} & self.saved.keys()}
        for identity, cell in self.shown.items():
            is_generated = identity.removesuffix(ANSWER) not in self.numbers
            if identity in self.numbers and identity not in kept:
                self.news.append(f"Removed {label(self.pieces[self.numbers[identity]].cell)}")
            elif is_generated and (
                identity not in self.saved or differs(cell, self.saved[identity])
            ):
                self.news.append(f"Not carried: {label(cell)}, which the course writes itself")
        before, after = self._unseen(set(kept.values()))
        yield from map(self._as_it_was, after.get(-1, []))
        in_problems, latest = False, -1
        for identity, cell in self.saved.items():
            in_problems |= identity == self.opening
            if identity not in self.shown:
                new = as_written(cell)
                self.news.append(f"Added {label(new)}")
                yield in_problems, Piece.of(new)
            elif (number := kept.pop(identity.removesuffix(ANSWER), None)) is not None:
                if number < latest:
                    self.news.append(f"Moved {label(cell)}, or the cells now above it")
                in_problems, latest = in_problems or number >= self.in_text, number
                if in_problems != (number >= self.in_text):
                    raise CourseError(f"{label(cell)} and the problems have changed places.")
                yield from map(self._as_it_was, before.get(number, []))
                yield in_problems, self._changed(identity.removesuffix(ANSWER))
                yield from map(self._as_it_was, after.get(number, []))
        yield from map(self._as_it_was, before.get(len(self.pieces), []))

    def _unseen(self, kept: set[int]) -> tuple[dict[int, list[int]], dict[int, list[int]]]:
        """The pieces that the notebook lacks, by the kept piece that they go before or after."""
        before: dict[int, list[int]] = {}
        after: dict[int, list[int]] = {}
        for number in sorted(set(range(len(self.pieces))) - set(self.numbers.values())):
            if number in self.left_out:
                below = min((n for n in kept if n > number), default=len(self.pieces))
                before.setdefault(below, []).append(number)
            else:
                above = max((n for n in kept if n < number), default=-1)
                after.setdefault(above, []).append(number)
        return before, after

    def _as_it_was(self, number: int) -> tuple[bool, Piece]:
        return number >= self.in_text, self.pieces[number]

    def _changed(self, identity: str) -> Piece:
        """The presenter's edition shows an exercise twice, and either may have been changed."""
        piece = self.pieces[self.numbers[identity]]
        versions = [i for i in (identity, identity + ANSWER) if i in self.shown]
        if not self.saved.keys() >= set(versions):
            self.news.append(f"Not removed: {label(piece.cell)}. Delete the blank and its answer")
        pairs = [(self.shown[i], self.saved.get(i, self.shown[i])) for i in versions]
        if not any(differs(*pair) for pair in pairs):
            return piece
        cell = rewritten(piece.cell, *pairs[0])
        if cell.cell_type == "code":
            cell.source, tried = recoded(cell.source, [(a.source, b.source) for a, b in pairs])
            if tried:
                self.news.append(f"Not carried: what was typed into the blank of {label(cell)}")
        if Piece.of(cell).text == Piece.of(piece.cell).text:
            return piece
        self.news.append(f"Changed {label(cell)}")
        return Piece.of(cell)
