"""Find the version of the solution, with one mistake or two, that behaves as an answer does."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import chain, takewhile
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from course_checker.diagnoses import Case
from course_checker.edits import Changes, Edited
from course_checker.guard import attempt
from course_checker.ingredients import makes_the_mistake
from course_checker.statements import deletions
from course_checker.trials import Function, close, gather, leaves

SECONDS = 0.7  # of processor time for one diagnosis, so that a check takes under a second
MAX_PAIRS = 1500

T = TypeVar("T")


class Outcome(NamedTuple):
    """What one call came to: the shapes of its arrays and all their numbers, or its error."""

    shapes: Any
    numbers: NDArray[Any]
    error: str = ""

    @classmethod
    def of(cls, value: Any, error: BaseException | None, expected: Any) -> "Outcome":
        if error is not None:
            return cls(None, np.zeros(0), repr(error))
        fitting = leaves(value, expected)
        if not (arrays := fitting or leaves(value, value)):
            return cls(None, np.zeros(0))
        shapes = (*(array.shape for array in arrays), bool(fitting))
        return cls(shapes, np.concatenate(arrays, axis=None))

    def matches(self, other: "Outcome") -> bool:
        """Whether both returned the same numbers."""
        alike = self.shapes is not None and self.shapes == other.shapes
        return alike and close(self.numbers, other.numbers)

    @property
    def fingerprint(self) -> Any:
        rounded = (self.numbers.round(9) + 0.0).astype(np.float32)
        return self.shapes, np.where(np.isnan(rounded), 0, rounded).tobytes()


class Search:
    """Compares functions with one wrong answer, calling each on as few probes as it can.

    `call(function, *probe)` uses a function as the exercise does.
    """

    def __init__(self, call: Function, cases: Sequence[Case]) -> None:
        self.call = call
        # Numbers that are wrong tell most, so those cases come first.
        self.cases = sorted(cases, key=lambda case: (case.right, case.trial.error is not None))
        self.right = [Outcome.of(c.expected, None, c.expected) for c in self.cases]
        self.given = [Outcome.of(c.actual, c.trial.error, c.expected) for c in self.cases]
        self._seen: dict[tuple[Function, int], Outcome] = {}

    @property
    def variety(self) -> int:
        """How many different numbers the wrong results hold. Few, and many causes would fit."""
        wrong = [o.numbers for o, c in zip(self.given, self.cases, strict=True) if not c.right]
        numbers = np.concatenate(wrong)
        return len(set(numbers[np.isfinite(numbers)].tolist()))

    def outcome(self, function: Function, i: int) -> Outcome:
        if (function, i) not in self._seen:
            case, value, error = self.cases[i], None, None
            try:
                value = attempt(lambda: gather(self.call(function, *deepcopy(case.trial.probe))))
            except (Exception, SystemExit) as raised:
                error = raised
            self._seen[function, i] = Outcome.of(value, error, case.expected)
        return self._seen[function, i]

    def is_right(self, function: Function) -> bool:
        return all(self.outcome(function, i).matches(right) for i, right in enumerate(self.right))

    def is_same(self, function: Function) -> bool:
        """Whether it returns the answer's numbers, and crashes where the answer does."""
        return not self.given[0].error and all(
            self.outcome(function, i).error
            if given.error
            else self.outcome(function, i).matches(given)
            for i, given in enumerate(self.given)
        )

    def is_like(self, function: Function) -> bool:
        """Whether it gives the same wrong numbers wherever it runs, or else the same errors."""
        same_values, same_errors = False, []
        for i, (case, given) in enumerate(zip(self.cases, self.given, strict=True)):
            known = self.outcome(function, i)
            if known.error and not case.right:
                same_errors.append(known.error == given.error)
            elif not given.matches(known):
                return False
            else:
                same_values |= not case.right
        return same_values or (bool(same_errors) and all(same_errors))

    def covers(self, function: Function) -> bool:
        """Whether it returns the answer's numbers wherever the answer is wrong."""
        pairs = enumerate(zip(self.cases, self.given, strict=True))
        return all(c.right or self.outcome(function, i).matches(given) for i, (c, given) in pairs)

    def disagreements(self, function: Function) -> int:
        """On how many cases it does not return the answer's numbers."""
        return sum(not self.outcome(function, i).matches(g) for i, g in enumerate(self.given))

    def meet(
        self, repaired: Iterable[T], known: Sequence[Any], deadline: float
    ) -> tuple[T, Any] | None:
        """A repair of the answer that leaves just one of the `known` mistakes, and that mistake."""
        index = defaultdict(list)
        # A change that spoils right shapes is no repair: it may only cut off what was wrong.
        shapes = self.right[0].shapes
        spoilt_already = self.given[0].shapes != shapes
        for version in in_time(known, deadline):
            outcome = self.outcome(version, 0)
            if outcome.shapes and (spoilt_already or outcome.shapes == shapes):
                index[outcome.fingerprint].append(version)
        repair: Any
        for repair in in_time(repaired, deadline):
            for version in index.get(self.outcome(repair, 0).fingerprint, ()):
                outcomes = [self.outcome(version, i) for i in range(len(self.cases))]
                numbers = np.concatenate([outcome.numbers for outcome in outcomes])
                telling = len(set(numbers[np.isfinite(numbers)])) > 2
                # Any change that stops the work hands back the first argument as it came in.
                starts = (case.trial.probe[0] for case in self.cases)
                telling &= not all(
                    map(Outcome.matches, outcomes, (Outcome.of(s, None, s) for s in starts))
                )
                met = all(self.outcome(repair, i).matches(o) for i, o in enumerate(outcomes))
                # Two mistakes may cancel on one probe, but hardly on two.
                verdicts = zip(self.cases, outcomes, self.right, strict=True)
                telling &= sum(case.right and not o.matches(r) for case, o, r in verdicts) < 2
                if not (met and telling) or self._cuts_a_loop_short(repair):
                    continue
                if makes_the_mistake(repair, version) or self._spoils_right_entries(repair):
                    continue
                # A change that shows only where the answer was right has repaired nothing.
                if self.is_right(version) or self.is_same(version) or self.covers(version):
                    continue
                if not (self._trades_ties(repair, outcomes) or self.silences_code(repair)):
                    return repair, version
        return None

    def silences_code(self, repair: Any) -> bool:
        """Whether a line or term that mattered has no effect after it, as in a product from 0.

        Such a repair loses that code as surely as deleting it, and any mistake in it too.
        """
        if not isinstance(repair, Edited) or self.given[0].error:
            return False
        cases = range(len(self.cases))
        for gone in deletions(repair):
            after, before = (Edited(repair.source, c, "") for c in (repair.changes | gone, gone))
            idle = all(self.outcome(after, i).matches(self.outcome(repair, i)) for i in cases)
            if idle and not self.is_same(before):
                return True
        return False

    def _trades_ties(self, repair: Any, left: Sequence[Outcome]) -> bool:
        """Whether a new comparison only swaps one wrong treatment of special cases for another."""
        before = [case.right for case in self.cases]
        after = list(map(Outcome.matches, left, self.right))
        return getattr(repair, "name", "") == "wrong_comparison" and any(before) and before == after

    def _spoils_right_entries(self, repair: Any) -> bool:
        """Whether it leaves fewer numbers right than the answer had. One may be chance."""
        balance = 0
        for i, (given, right) in enumerate(zip(self.given, self.right, strict=True)):
            if given.shapes == right.shapes == (made := self.outcome(repair, i)).shapes:
                balance += np.isclose(given.numbers, right.numbers).sum()
                balance -= np.isclose(made.numbers, right.numbers).sum()
        return bool(balance > 1)

    def _cuts_a_loop_short(self, repair: Any) -> bool:
        """If so, it may only be hiding what goes wrong in the later turns."""
        if not (isinstance(repair, Edited) and repair.source.loops):
            return False

        def turns(changes: Changes, i: int) -> int:
            self.outcome(Edited(repair.source, changes, ""), i)
            return int(repair.source.turns_taken)

        return any(turns(repair.changes, i) < turns({}, i) for i in range(len(self.cases)))

    def pair(
        self, known: Sequence[Edited], slips: Sequence[Edited], deadline: float
    ) -> tuple[Edited, Edited] | None:
        """Two edits of the solution that, made together, behave as the answer does."""
        for a, b in in_time(self._likely_pairs(known, slips, deadline), deadline):
            both = Edited(a.source, a.changes | b.changes, a.name)
            if self.is_same(both) and not any(self.is_same(e) or self.is_right(e) for e in (a, b)):
                return a, b
        return None

    def _likely_pairs(
        self, known: Sequence[Edited], slips: Sequence[Edited], deadline: float
    ) -> Iterator[Any]:
        """Pairs in order of promise, judged by what each edit does alone on the first case."""
        given, right = self.given[0], self.right[0]
        distinct: dict[Any, Edited] = {}
        halfway = (time.process_time() + deadline) / 2
        for edit in chain(in_time(known, deadline), in_time(slips, halfway)):
            outcome = self.outcome(edit, 0)
            if outcome.shapes in (given.shapes, right.shapes):
                # A catalogued edit that does nothing here may still show on another case.
                quiet = edit.advice and outcome.matches(right)
                distinct.setdefault(edit if quiet else outcome.fingerprint, edit)
        edits = list(distinct.values())
        if not edits:
            return
        outcomes = [self.outcome(edit, 0) for edit in edits]
        if given.shapes == right.shapes:
            alone = np.array([outcome.numbers for outcome in outcomes])
            distances = _distances(alone, right.numbers, given.numbers, self._start())
        else:  # one of the two must account for the shape
            reshapes = np.array([outcome.shapes == given.shapes for outcome in outcomes])
            distances = np.where(reshapes[:, None] | reshapes, 0.0, np.inf)
        rarity = np.array([0 if edit in known else 1.0 for edit in edits])
        distances = distances + rarity[:, None] + rarity
        firsts, seconds = np.triu_indices(len(edits), 1)
        for k in np.argsort(distances[firsts, seconds], kind="stable")[:MAX_PAIRS]:
            a, b = edits[firsts[k]], edits[seconds[k]]
            if a.changes.keys().isdisjoint(b.changes) and not (a.advice and a.name == b.name):
                yield a, b

    def _start(self) -> NDArray[Any]:
        """Where the result would start from if it were a step: the first argument, or else 0."""
        start, first = np.zeros_like(self.right[0].numbers), self.cases[0].trial.probe[0]
        if isinstance(first, np.ndarray) and first.shape == self.right[0].shapes[0]:
            start[: first.size] = first.ravel()
        return start


def in_time(items: Iterable[T], deadline: float) -> Iterator[T]:
    """As many of the items as come before the deadline."""
    return takewhile(lambda _: time.process_time() < deadline, items)


def _distances(
    alone: NDArray[Any], right: NDArray[Any], given: NDArray[Any], start: NDArray[Any]
) -> NDArray[Any]:
    """(edits, edits): how far each pair would land from `given`, if effects added or multiplied.

    `alone` (edits, numbers) is each edit's result. The distance is a mean of logarithms, so a
    pair that gets some numbers exactly comes well ahead.
    """
    total = np.zeros((len(alone), len(alone)), np.float32)
    entries = np.unique(np.linspace(0, len(right) - 1, 6).astype(int))
    for k in entries:
        a, r, g = (np.float32(x) for x in (alone[:, k], right[k], given[k]))
        error = np.abs(np.add.outer(a, a) - r - g)
        for s in {np.float32(0), np.float32(start[k])}:
            error = np.fmin(error, np.abs(np.outer(a - s, a - s) / (r - s) + s - g))
        if np.isnan(g):  # one edit that gives NaN is enough
            error, g = np.where(np.isnan(np.add.outer(a, a)), 0, np.inf), r
        total += np.log(np.fmin(error / (abs(g - r) + 1e-4), 10) + 1e-4)
    return total / len(entries)
