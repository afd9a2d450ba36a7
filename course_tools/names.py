"""Which of a notebook's variables a code cell sets and reads, told without running it."""

import ast
import symtable
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from course_tools.syntax import parse


class Names(NamedTuple):
    binds: set[str]  # the notebook's variables that it sets
    reads: set[str]  # those that it needs from other cells


@cache
def names(code: str) -> Names:
    binds: set[str] = set()
    reads: set[str] = set()
    in_functions: set[str] = set()
    tree = parse(code)
    for statement in tree.body if tree else []:
        try:
            table = symtable.symtable(ast.unparse(statement), "cell", "exec")
        except SyntaxError:
            continue
        symbols = table.get_symbols()
        bound = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
        read = {s.get_name() for s in symbols if s.is_referenced()}
        if isinstance(statement, ast.AugAssign):
            read |= bound
        elif not isinstance(statement, ast.Assign):  # a loop reads its own variable
            read -= bound
        reads |= read - binds
        binds |= bound
        in_functions.update(_globals_within(table))
    return Names(binds, reads | (in_functions - binds))


def _globals_within(table: symtable.SymbolTable) -> Iterator[str]:
    for child in table.get_children():
        yield from (symbol.get_name() for symbol in child.get_symbols() if symbol.is_global())
        yield from _globals_within(child)
