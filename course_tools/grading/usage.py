"""Which names a cell gives values to and reads, and so which of a lecture's cells answers need."""

import ast
import re
import symtable
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from course_tools.syntax import parse, split_magic

# Code that can reach a variable without naming it, and code that changes more than variables.
_UNSEEN_READS = re.compile(r"\b(globals|locals|vars|eval|exec|get_ipython|__main__)\b|^\s*%", re.M)
_UNSEEN_WRITES = re.compile(
    r"\b(\w*seed|seterr|set_default_\w+|filterwarnings|simplefilter|sys|setattr|chdir)[.(]"
    r"|np\.random\.(?!default_rng)|import \*|^\s*[%!]",
    re.M,
)
_WRITES_FILE = re.compile(r"\b(open|save\w*|dump|to_csv|write\w*|os)[.(]")
_READS_FILE = re.compile(r"\b(open|read\w*|load\w*|genfromtxt|Path|os)[.(]")
_SETS_ATTRIBUTE = re.compile(r"^\s*(\w+)\.[\w.]+(?:\[.*\])? *\W?=[^=]", re.M)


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
        frozenset(s.get_name() for s in top + inner if s.is_referenced()),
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
    variables = {name for use in uses for name in use.assigned}
    variables.update(name for n in optional for name in uses[n].defined)
    for _ in uses:  # calling a function that uses a variable may change it
        variables.update(*(use.defined for use in uses if use.read_later & variables))
    touched = [use.bound | (use.read & variables) for use in uses]
    modules = {name for use in uses for name in use.imported}
    skipped = {
        n
        for n in optional
        if not _UNSEEN_WRITES.search(cells[n])
        and modules.isdisjoint(_SETS_ATTRIBUTE.findall(cells[n]))
    }
    while True:
        run = [n for n in range(len(cells)) if n not in skipped]
        cells_with = Counter(name for n in run for name in touched[n] & variables)
        needed: set[str] = set()  # by cells above too: names that are read late, or are one array
        for n in run:
            needed |= uses[n].read_later | (uses[n].defined & variables)
            shared = [cells_with[name] for name in touched[n] & variables]
            if uses[n].read & variables and len(shared) > 1 and max(shared) > 1:
                needed |= touched[n]
        reads_files = any(_READS_FILE.search(cells[n]) for n in run)
        for n, use in reversed(list(enumerate(uses))):
            if needed & touched[n] or (reads_files and _WRITES_FILE.search(cells[n])):
                skipped.discard(n)
            if n not in skipped:
                needed |= use.read | use.assigned
        if len(run) + len(skipped) == len(cells):
            return skipped
