"""Repairs that move, join or add whole statements, which no "old -> new" edit can express."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import Any

from course_checker.edits import Changes, Edited, Source, first_line, names_in
from course_checker.trees import changed


def moves(source: Source) -> Iterator[Edited]:
    """A move that leaves a result unread has only deleted that line, so it is not offered."""
    idle = _idle_stores(source, {})
    return (move for move in _moves(source) if _idle_stores(source, move.changes) <= idle)


def results_kept(source: Source) -> Iterator[Edited]:
    """A line such as `a.flatten()` or `np.exp(a)`, with its result stored in `a`."""
    for node in source.nodes:
        if isinstance(node, ast.Expr):
            names = (n.id for n in ast.walk(node) if isinstance(n, ast.Name))
            for name in dict.fromkeys(name for name in names if name in source.variables):
                (stored,) = ast.parse(f"{name} = 0").body
                yield Edited(source, {node: changed(stored, value=node.value)}, "result_discarded")


def calls_made(source: Source) -> Iterator[Edited]:
    """A line such as `model.eval`, with its brackets."""
    for node in source.nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Attribute):
            call = ast.copy_location(ast.Call(node.value, [], []), node)
            yield Edited(source, {node: changed(node, value=call)}, "never_called")


def single_turns(source: Source) -> Iterator[Edited]:
    """A loop cut down to its last turn."""
    for loop in source.loops:
        if isinstance(loop, ast.For):
            last = ast.parse(f"list({ast.unparse(loop.iter)})[-1:]", mode="eval").body
            advice = f"The loop `{first_line(loop)}` repeats what should be done only once."
            yield Edited(source, {loop.iter: last}, "needless_loop", advice)


def carried_over(source: Source) -> Iterator[Edited]:
    """A loop that also updates a variable, which it reads and leaves the same on every turn."""
    for loop in source.loops:
        names = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
        stored = dict.fromkeys(node.id for node in names if isinstance(node.ctx, ast.Store))
        changing = {*stored, *_filled_in(loop)}
        read = dict.fromkeys(node.id for node in names if node.id not in changing)
        for old, new in product([name for name in read if name in source.variables], stored):
            advice = (
                f"`{old}` never changes in your loop, so every turn starts from the same value. "
                f"End each turn with `{old} = {new}`."
            )
            body = [*loop.body, *ast.parse(f"{old} = {new}").body]
            yield Edited(source, {loop: changed(loop, body=body)}, "not_carried_over", advice)


def _filled_in(loop: ast.AST) -> Iterator[str]:
    """The variables whose items the loop sets or adds to."""
    for node in ast.walk(loop):
        match node:
            case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name(name)))
            ):
                yield name


def parted_ifs(source: Source) -> Iterator[Edited]:
    """An `elif`, made an `if` of its own."""
    for block in source.nodes:
        match block:
            case ast.If(orelse=[ast.If() as second]):
                advice = (
                    f"`el{first_line(second)}` should begin with `if`. As it is, it is skipped "
                    f"whenever `{first_line(block.test)}` holds."
                )
                changes: Changes = {block: [changed(block, orelse=[]), changed(second)]}
                yield Edited(source, changes, "needless_elif", advice)


def joined_ifs(source: Source) -> Iterator[Edited]:
    """An `if` that follows another, made its `elif`."""
    for parent in (source.tree, *source.nodes):
        body = getattr(parent, "body", None)
        for a, b in pairwise(body if isinstance(body, list) else []):
            if isinstance(a, ast.If) and isinstance(b, ast.If) and not a.orelse:
                advice = (
                    f"`{first_line(b)}` should begin with `elif`. As it is, it also runs after "
                    f"`{first_line(a)}`, and undoes that result."
                )
                changes: Changes = {a: changed(a, orelse=[changed(b)]), b: []}
                yield Edited(source, changes, "missing_elif", advice)


def needless_tests(source: Source) -> Iterator[Edited]:
    """An `if`, or one part of an `and` or `or`, whose test always holds or never does.

    These come before the small edits, many of which would only force the test in a stranger way.
    """
    for block in source.by_type.get(ast.If, []):
        assert isinstance(block, ast.If)
        test = first_line(block)
        advice = {
            True: f"The lines under `{test}` should run every time. That test should not be there.",
            False: f"The lines under `{test}` should not be there.",
        }
        for holds, words in advice.items():
            yield Edited(source, _forced(block.test, holds), "needless_test", words)
    for whole in source.by_type.get(ast.BoolOp, []):
        assert isinstance(whole, ast.BoolOp)
        for part in whole.values:
            words = f"In `{first_line(whole)}`, the test `{first_line(part)}` should not be there."
            neutral = isinstance(whole.op, ast.And)
            yield Edited(source, _forced(part, neutral), "needless_test", words)


def _forced(test: ast.expr, holds: bool) -> Changes:
    return {test: ast.copy_location(ast.Constant(holds), test)}


def settings_kept(source: Source, probe: Sequence[Any]) -> Iterator[Edited]:
    """Without a line that shifts or scales a setting, or an argument by a typed number."""
    given = dict(zip(source.arguments, probe, strict=False))
    for line in source.tree.body:
        match line:
            case ast.AugAssign(ast.Name(name), _, by) | ast.Assign(
                [ast.Name(name)], ast.BinOp(_, _, by)
            ) if name in given:
                settings = {key for key, value in given.items() if type(value) in (int, float)}
                if names_in(line) <= settings or (
                    isinstance(by, ast.Constant) and names_in(line) == {name}
                ):
                    advice = (
                        f"`{first_line(line)}` should not be there. Use `{name}` as it is given."
                    )
                    yield Edited(source, {line: []}, "argument_altered", advice)


def earlier_values(source: Source) -> Iterator[Edited]:
    """One reading of a variable, or the last few, given its value before a line replaced it."""
    for line in source.nodes:
        match line:
            case ast.Assign([ast.Name(name)], value) if name in names_in(value):
                keep = ast.parse(f"_earlier = {name}").body
                reads = [n for n in ast.walk(source.parents[line]) if _reads(n, name, after=line)]
                ordered = sorted(reads, key=lambda read: vars(read)["lineno"])
                tails = (ordered[i:] for i in range(1, len(reads) - 1))
                for group in (*([read] for read in reads), *tails):
                    advice = (
                        f"`{first_line(line)}` replaces `{name}`, but "
                        f"`{first_line(source.parents[group[0]])}` needs the value that it had "
                        "before. Give the new value another name."
                    )
                    changes: Changes = {read: changed(read, id="_earlier") for read in group}
                    changes[line] = [*keep, line]
                    if _idle_stores(source, changes) <= _idle_stores(source, {}):
                        yield Edited(source, changes, "overwritten_too_soon", advice)


def added_once(source: Source) -> Iterator[Edited]:
    """A term that is the same on every turn of a loop, shared out so that it counts once."""
    for loop in (loop for loop in source.loops if isinstance(loop, ast.For)):
        nodes = list(ast.walk(loop))
        varying = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        sums = (n for n in nodes if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Add))
        for term in (term for node in sums for term in (node.left, node.right)):
            if names_in(term) and not names_in(term) & varying:
                share = ast.parse(f"0 / len(list({ast.unparse(loop.iter)}))", mode="eval").body
                advice = (
                    f"`{first_line(term)}` is added on every turn of `{first_line(loop)}`. "
                    "Add it once, outside that loop."
                )
                yield Edited(source, {term: changed(share, left=term)}, "added_every_turn", advice)


def deletions(repair: Edited) -> Iterator[Changes]:
    """Each line, term or test that the repair keeps, taken out, and each loop's earlier turns."""
    in_place = all(
        isinstance(new, ast.AST) and _size(new) >= _size(old) for old, new in repair.changes.items()
    )
    for node in repair.source.nodes:
        touched = _touches(repair, node)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Break | ast.Continue):
            if in_place or not touched:
                yield {node: ast.copy_location(ast.Pass(), node)}
        elif isinstance(node, ast.BinOp):
            if in_place if touched else isinstance(node.op, ast.Add | ast.Sub):
                yield {node: node.left}
                yield {node: node.right}
        elif isinstance(node, ast.If | ast.IfExp) and _touches(repair, node.test):
            yield from (_forced(node.test, holds) for holds in (True, False))
    yield from (cut.changes for cut in single_turns(repair.source))


def _touches(repair: Edited, node: ast.AST) -> bool:
    return not repair.changes.keys().isdisjoint(ast.walk(node))


def _size(node: ast.AST) -> int:
    return len(list(ast.walk(node)))


def _reads(node: ast.AST, name: str, after: ast.stmt) -> bool:
    match node:
        case ast.Name(found, ast.Load()):
            return found == name and node.lineno > (after.end_lineno or after.lineno)
    return False


def _idle_stores(source: Source, changes: Changes) -> int:
    """How many assignments give a value to a name that no later line reads."""
    indented = ast.unparse(source.tree_with(changes)).splitlines()
    lines = [line.strip() for line in indented]
    looping = [line.startswith(("for ", "while ")) for line in lines]
    idle = 0
    for i, line in enumerate(lines):
        if stored := re.match(r"(\w+) [-+*/]?= ", line):
            later = lines[i + 1 :]
            if any(looping[:i]) and indented[i].startswith(8 * " "):  # the next turn may read it
                later += lines[looping.index(True) : i]
            idle += not re.search(rf"\b{stored[1]}\b(?! = )", "\n".join(later))
    return idle


def _moves(source: Source) -> Iterator[Edited]:
    """Statements in the wrong order, or at the wrong depth."""
    blocks = [node for node in source.nodes if isinstance(node, ast.For | ast.While | ast.If)]
    for block in (block for block in blocks if len(block.body) > 1):  # none is left empty
        first, last = block.body[0], block.body[-1]
        for moved, where, new in [
            (last, "after", [changed(block, body=block.body[:-1]), last]),
            (first, "before", [first, changed(block, body=block.body[1:])]),
        ]:
            advice = f"`{first_line(moved)}` belongs {where} the block `{first_line(block)}`."
            yield Edited(source, {block: new}, "wrong_indentation", advice)
    for parent in (source.tree, *blocks):
        for a, b in pairwise(parent.body):
            if isinstance(b, ast.Return):  # to return sooner only cuts off what is wrong
                continue
            advice = f"`{first_line(b)}` must come before `{first_line(a)}`."
            yield Edited(source, {a: [], b: [b, changed(a)]}, "steps_out_of_order", advice)
            for outer, target in ((a, b), (b, a)):
                if isinstance(target, ast.For | ast.While | ast.If):
                    inner = changed(outer)
                    body = [inner, *target.body] if outer is a else [*target.body, inner]
                    advice = f"`{first_line(outer)}` belongs inside `{first_line(target)}`."
                    changes: Changes = {outer: [], target: changed(target, body=body)}
                    yield Edited(source, changes, "wrong_indentation", advice)
