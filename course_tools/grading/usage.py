"""Which names a cell gives values to and reads, and so which of a lecture's cells answers need."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from course_tools.syntax import parse, split_magic

# Code that can reach a variable without naming it, and code that changes more than variables.
_UNSEEN_READS = re.compile(r"\b(globals|locals|vars|eval|exec|get_ipython|__main__)\b|^\s*%", re.M)
_UNSEEN_WRITES = re.compile(
    r"\b(seed|manual_seed|seterr|set_default_\w+|filterwarnings|simplefilter|open|save\w*|dump"
    r"|to_csv|write\w*|sys|os|setattr)\b[.(]|np\.random\.(?!default_rng)|import \*|^\s*[%!]"
    r"|^\s*\w+(\.\w+)+ *=[^=]",
    re.M,
)


class Usage(NamedTuple):
    """Global names."""

    imported: frozenset[str]
    defined: frozenset[str]  # by `def` or `class`
    assigned: frozenset[str]
    read: frozenset[str]
    read_later: frozenset[str]  # inside a function, which may be called at any time

    @property
    def bound(self) -> frozenset[str]:
        return self.imported | self.defined | self.assigned


@lru_cache(4096)
def usage(code: str) -> Usage:
    """Code that cannot be parsed is taken to read every word in it, at any time."""
    tree = parse(split_magic(code)[1])
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(ast.unparse(tree) if tree else "(", "<cell>", "exec")
    except SyntaxError:
        words = frozenset(re.findall(r"\w+", code))
        return Usage(frozenset(), frozenset(), frozenset(), words, words)
    top = table.get_symbols()
    inner = [symbol for symbol in _inner_symbols(table) if symbol.is_global()]
    return Usage(
        frozenset(s.get_name() for s in top if s.is_imported()),
        frozenset(s.get_name() for s in top if s.is_namespace()),
        frozenset(s.get_name() for s in top + inner if s.is_assigned() and not s.is_namespace()),
        frozenset(s.get_name() for s in top + inner),  # `x += 1` reads x, and counts as assigned
        frozenset(s.get_name() for s in inner),
    )


def _inner_symbols(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        yield from child.get_symbols()
        yield from _inner_symbols(child)


def needless(cells: Sequence[str], optional: set[int]) -> set[int]:
    """Those of the `optional` cells on which no other cell's result can depend."""
    uses = [usage(code) for code in cells]
    if any(_UNSEEN_READS.search(code) for n, code in enumerate(cells) if n not in optional):
        return set()
    changeable = {name for use in uses for name in use.assigned}
    changeable.update(name for n in optional for name in uses[n].defined)
    skipped = {n for n in optional if not _UNSEEN_WRITES.search(cells[n])}
    while True:
        # Any name in a lecture's cell may be a second name for an array that an answer reads.
        needed = {name for n in optional - skipped for name in uses[n].read}
        needed.update(*(use.read_later for n, use in enumerate(uses) if n not in optional))
        before = len(skipped)
        for n, use in reversed(list(enumerate(uses))):
            if n not in optional:
                needed |= use.read
            elif needed & (use.bound | (use.read & changeable)):
                skipped.discard(n)
        if len(skipped) == before:
            return skipped
