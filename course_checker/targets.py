"""A task with many right programs, judged by measuring what the student's function achieves."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from course_checker.causes import notebook_data
from course_checker.code import FunctionExercise, quietly
from course_checker.ready_made import Watched, trained_for_it
from course_checker.result import Result, Status
from course_checker.trials import Function, Trial, run


@dataclass(frozen=True)
class Target:
    """One measurement, and the range that it must lie in. A miss is the mistake called `name`.

    `advice` says what to examine. It names no cause, since many faults give the same miss.
    """

    name: str
    measured: str
    value: float
    advice: str
    at_least: float = -math.inf
    at_most: float = math.inf

    @property
    def met(self) -> bool:
        return bool(self.at_least <= self.value <= self.at_most)  # never for nan

    def __str__(self) -> str:
        if self.at_least == self.at_most:
            wanted = f"{self.at_most:g}"
        else:
            limits = {"at least": self.at_least, "at most": self.at_most}
            wanted = " and ".join(f"{w} {x:g}" for w, x in limits.items() if math.isfinite(x))
        sign = (Status.RIGHT if self.met else Status.WRONG).sign
        return f"{sign} {self.measured}: {self.value:.4g} (target: {wanted})"


@dataclass(frozen=True, kw_only=True)
class TargetExercise(FunctionExercise):
    """`measure(function)` calls it and yields each `Target`, the most basic first.

    It may stop early, at a miss that makes the rest meaningless. Each of `mistakes` is a wrong
    version, under the name of the first target that it misses.

    An answer may not use scikit-learn, scipy.optimize or PyTorch, apart from the packages or
    modules in `allows`, such as "sklearn.metrics".
    """

    measure: Callable[[Function], Iterable[Target]]
    allows: Sequence[str] = ()

    def _mark(self, answer: Function) -> Result:
        if self._untouched(answer):
            return self._as_given()
        trials: list[Trial] = []
        result = self._measured(answer, trials)
        if isinstance(trials[-1].error, NotImplementedError):
            return self._unfinished(answer, trials[-1])
        with quietly():
            if result.passed:
                run(watched := Watched(answer, self.allows), trials[0].names, trials[0].probe)
                if name := trained_for_it(watched.calls):
                    return self._borrowed(name)
                return _handed_to(watched.package) if watched.package else result
            # No repair is tried: with loose targets, a change that meets them proves nothing.
            cause = notebook_data(answer)
        return replace(result, advice=cause.advice, mistake=cause.name) if cause else result

    def _measured(self, answer: Function, trials: list[Trial]) -> Result:
        return self._put_to(partial(self._verdict, trials), answer, trials)

    def _verdict(self, trials: Sequence[Trial], guarded: Function) -> Result:
        with np.errstate(all="ignore"):  # a run that diverged is a miss, with no warning
            targets = list(self.measure(guarded))
        missed = [target for target in targets if not target.met]
        report = "\n".join(map(str, targets))
        if not missed:
            return replace(self._accept(trials), evidence=report)
        count = f"You meet {len(targets) - len(missed)} of these {len(targets)} targets. "
        advice = count * (len(targets) > 1) + missed[0].advice
        return Result(Status.WRONG, advice, missed[0].name, report, folded=False)


def _handed_to(package: str) -> Result:
    advice = (
        f"You meet every target, but with the help of {package}. That is a good tool to know, "
        "and you can test your own version against it. Now write this one yourself, with NumPy."
    )
    return Result(Status.WRONG, advice, "ready_made")
