"""Choose a paper's problems, and draw their numbers for each variant."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from course_checker.catalogue import Catalogue
from course_checker.practice.drawing import Generator, generators_of
from course_checker.practice.problem import Problem
from course_tools.errors import CourseError
from course_tools.lectures import find_lectures

MINUTES_A_MARK = 2
LENGTH, MOCK_MINUTES = 4, 60
SEED_BITS = 96
TRIES = 500  # for a problem that is not yet on the paper


@dataclass(frozen=True)
class Plan:
    """What the variants of a paper share. `command` makes them again, and holds the secret."""

    title: str
    generators: Sequence[Generator]
    minutes: int
    seed: int
    command: str

    def problems(self, variant: int) -> list[Problem]:
        """Variants count from 1. No problem comes twice in one of them."""
        found: dict[str, Problem] = {}
        for place, generator in enumerate(self.generators):
            drawn = (generator([variant, place, again, self.seed]) for again in range(TRIES))
            if not (problem := next((new for new in drawn if new.asked not in found), None)):
                raise CourseError(f"{generator.name} has too few problems for so long a paper.")
            found[problem.asked] = problem
        return list(found.values())


def make_plan(
    lectures: Sequence[str], minutes: int | None, length: int | None, mock: bool, seed: int | None
) -> Plan:
    """Spread `length` problems, or as many as fit in `minutes`, evenly over the lectures."""
    if minutes and length:
        raise CourseError("Give --minutes or --length, but not both.")
    if not minutes and not length:
        minutes, length = (MOCK_MINUTES, None) if mock else (None, LENGTH)
    seed = secrets.randbits(SEED_BITS) if seed is None else seed
    numbers = sorted({int(lecture.name[:2]) for lecture in find_lectures(lectures)})
    kinds = {number: _taught(number) for number in numbers}
    empty = [number for number in numbers if not kinds[number]]
    if empty and (lectures or empty == numbers):
        raise CourseError(f"Lecture {empty[0]} has no generators, so it cannot be on a paper.")
    numbers = [number for number in numbers if kinds[number]]

    order = [generator for number in numbers for generator in kinds[number]]
    times = {generator: generator(0).marks * MINUTES_A_MARK for generator in order}
    turns = _in_turn([kinds[number] for number in numbers], np.random.default_rng(seed))
    chosen = _fitting(turns, times, minutes) if minutes else list(islice(turns, length))
    words = [*numbers, f"--minutes {minutes}" if minutes else f"--length {length}"]
    words += ["--mock"] * mock + [f"--seed {seed}"]
    return Plan(
        title="Mock exam" if mock else "Worksheet",
        generators=sorted(chosen, key=order.index),
        minutes=minutes or sum(times[generator] for generator in chosen),
        seed=seed,
        command=" ".join(map(str, ["course worksheet", *words])),
    )


def _taught(lecture: int) -> list[Generator]:
    """Its generators, but for those whose exercises are all in parts that are left out."""
    taught = set(Catalogue().by_lecture[lecture])
    found = generators_of(lecture).values()
    return [g for g in found if not g.exercises or not taught.isdisjoint(g.exercises)]


def _in_turn(lectures: list[list[Generator]], rng: np.random.Generator) -> Iterator[Generator]:
    """One from each lecture in turn, without end. None comes again until all have come."""
    while True:
        piles = [[pile[i] for i in rng.permutation(len(pile))] for pile in lectures]
        while any(piles):
            yield from (piles[i].pop() for i in rng.permutation(len(piles)) if piles[i])


def _fitting(turns: Iterator[Generator], times: dict[Generator, int], left: int) -> list[Generator]:
    """Take each that fits in the minutes that are left."""
    shortest, chosen = min(times.values()), []
    if left < shortest:
        raise CourseError(f"The shortest problem takes {shortest} minutes. Raise --minutes.")
    while left >= shortest:
        if times[generator := next(turns)] <= left:
            chosen.append(generator)
            left -= times[generator]
    return chosen
