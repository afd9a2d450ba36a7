"""Each student's problems with their answers: how they are drawn, and how they are stored.

The problems themselves are stored, and their seeds are thrown away. So a paper is marked as it
was set, even after an update has changed its generator.
"""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, Self

import numpy as np

from course_checker.practice.drawing import Generator
from course_checker.practice.problem import Part, Problem
from course_tools.errors import CourseError
from course_tools.files import write_whole

FORMAT = 1
SEED_BITS = 128
TRIES = 30  # for a problem that no classmate has, and then for a paper


@dataclass(frozen=True)
class Paper:
    """One student's. The `label` is printed on it, and is random, so it tells nothing."""

    label: str
    problems: dict[str, Problem]  # by the question's name

    @property
    def asked(self) -> list[str]:
        return [problem.asked for problem in self.problems.values()]


@dataclass(frozen=True)
class Keys:
    """`questions` are the names, in order, that the papers were made for."""

    questions: list[str]
    titles: dict[str, str] = field(default_factory=dict)  # of the problems
    papers: dict[str, Paper] = field(default_factory=dict)  # by student

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise CourseError(f"{path} is from a later version of the course. Upgrade.")
            papers = {
                student: Paper(p["label"], {n: _problem(**q) for n, q in p["problems"].items()})
                for student, p in stored["papers"].items()
            }
            return cls(stored["questions"], stored["titles"], papers)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise CourseError(f"{path} is damaged. Put back a copy of it.") from error

    def write(self, path: Path) -> None:
        stored = json.dumps({"format": FORMAT, **vars(self)}, default=_stored, indent=1)
        write_whole(path, stored.encode())

    def add(self, students: list[str], generators: Mapping[str, Generator], chance: Random) -> None:
        """Draw a paper, unlike all the others, for each student who has none."""
        self.titles.update({name: generator.title for name, generator in generators.items()})
        taken = {frozenset(paper.asked) for paper in self.papers.values()}
        used = Counter(_answers(q) for p in self.papers.values() for q in p.problems.values())
        for student in students:
            if student in self.papers:
                continue
            for attempt in range(TRIES):
                tries = 1 if attempt else TRIES  # the rarest problems may all be on one paper
                problems = {n: _rarest(g, used, tries, chance) for n, g in generators.items()}
                paper = Paper(f"{chance.getrandbits(48):012x}", problems)
                asked = frozenset(paper.asked)
                if not problems or (asked not in taken and len(asked) == len(problems)):
                    break
            else:
                raise CourseError(
                    f"These problems gave only {len(taken)} different papers, which is too few for "
                    "the class. Add a problem, or let a generator draw from more numbers."
                )
            self.papers[student] = paper
            taken.add(asked)
            used.update(map(_answers, problems.values()))
        for name in generators:
            marks = {tuple(p.marks for p in x.problems[name].parts) for x in self.papers.values()}
            if len(marks) > 1:
                raise CourseError(f"{name} must have the same parts and marks for every student.")


def _rarest(generator: Generator, used: Counter[str], tries: int, chance: Random) -> Problem:
    """The first problem whose answers no classmate has, or else the one that fewest have."""
    drawn = []
    for _ in range(tries):
        drawn.append(generator(chance.getrandbits(SEED_BITS)))
        if not used[_answers(drawn[-1])]:
            return drawn[-1]
    return min(drawn, key=lambda problem: used[_answers(problem)])


def _answers(problem: Problem) -> str:
    return str([(np.round(part.answer, 3) + 0.0).tolist() for part in problem.parts])


def _stored(value: Any) -> Any:
    if isinstance(value, Problem):
        return {"statement": value.statement, "parts": value.parts}
    return vars(value) if isinstance(value, Paper | Part) else np.asarray(value).tolist()


def _problem(statement: str, parts: list[dict[str, Any]]) -> Problem:
    return Problem(statement, [Part(**part) for part in parts], {})
