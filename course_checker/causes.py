"""Work out why a function is wrong. A cause is named only if it accounts for every probe."""

import ast
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from course_checker.bindings import (
    Rebound,
    filled_default,
    notebook_networks,
    notebook_values,
    reads_the_notebook,
    rebindings,
    typed_quantity,
)
from course_checker.diagnoses import SYMPTOMS, Case, diagnose, diagnose_crash, some_lists_only
from course_checker.edits import Edited, Source, code_of, source_of
from course_checker.ingredients import bears_out, is_far_fetched, is_written_in
from course_checker.leads import with_leads, without_absent_loops
from course_checker.mistakes import Mistake
from course_checker.repairs import MAKESHIFT, MISREAD, advice_on, repairs
from course_checker.result import Status
from course_checker.search import SECONDS, Search, in_time
from course_checker.slips import LOSSY, slips
from course_checker.trials import Function

GLANCE = 0.2  # seconds to look for the place of a mistake that already has a name
_STILL_FAILS = " After that, extreme inputs will still fail."
_ABOUT_CODE = re.compile(r"\bYou\b|\bmissing\b")
_NOT_ALL = " That is not the only thing to change."
_NUDGES = ("needless_offset", "wrong_number", "off_by_one", "missing_step")
_SAME_RESULTS = "Your code may differ, but its results are those of this mistake: “{}”"


class Cause(NamedTuple):
    """With no `name`, the advice says at most where the fault lies."""

    name: str | None
    advice: str
    status: Status = Status.WRONG


@dataclass(frozen=True)
class Versions:
    """An exercise's wrong versions: its mistakes made in the solution, and the general slips."""

    source: Source | None
    mistakes: Sequence[Mistake]

    def made(self, version: str | Function, name: str = "", advice: str = "") -> list[list[Any]]:
        """For each alternative of an edit: it made everywhere, and then at each place alone."""
        if not isinstance(version, str):
            return [[version]]
        alternatives = list(self.source.edit(version)) if self.source else []
        if self.source is None or not all(alternatives):
            raise LookupError(f"The edit {version!r} matches nothing in the solution.")
        return [[Edited(self.source, c, name, advice) for c in ways] for ways in alternatives]

    @cached_property
    def known(self) -> dict[Function, Mistake]:
        """Each version's mistake. Edits that are made at only some of their places come last."""
        made = [
            (ways, mistake)
            for mistake in self.mistakes
            for version in mistake.versions
            for ways in self.made(version, mistake.name, mistake.advice)
        ]
        whole = {ways[0]: mistake for ways, mistake in made}
        return whole | {way: mistake for ways, mistake in made for way in ways[1:]}

    @cached_property
    def advised(self) -> list[Function]:
        return [version for version, mistake in self.known.items() if mistake.advice]

    @cached_property
    def edits(self) -> list[Edited]:
        return [version for version in self.known if isinstance(version, Edited)]

    @cached_property
    def nameable(self) -> list[Function]:
        """The versions that have advice, and the edits that can be shown in its place."""
        return list(dict.fromkeys([*self.advised, *self.edits]))

    @cached_property
    def slips(self) -> list[Edited]:
        return list(slips(self.source)) if self.source else []

    def cause(self, version: Any) -> Cause:
        mistake = self.known.get(version)
        if mistake and mistake.advice:
            return Cause(mistake.name, mistake.advice, mistake.status)
        places = [
            f"leaves out the step `{old}`"
            if new == "pass"
            else f"has `{new}` where it should have `{old}`"
            for old, new in version.source.describe(version.changes)
        ]
        return Cause(version.name, f"Your code acts like a solution that {' and '.join(places)}.")


def notebook_data(answer: Function) -> Cause | None:
    """A notebook's array or network, which no right answer can depend on."""
    values = notebook_values(answer).items()
    arrays = [name for name, value in values if isinstance(value, np.ndarray) and value.ndim]
    arrays += notebook_networks(answer)
    return Cause(*reads_the_notebook(arrays[0])) if arrays else None


class Inquiry:
    """The questions to ask of a wrong answer's own code. `mends(function)` tests a repair."""

    def __init__(
        self,
        answer: Function,
        probe: Sequence[Any],
        mends: Callable[..., bool],
        solution: Source | None = None,
    ) -> None:
        self.answer, self.probe, self.mends, self.solution = answer, probe, mends, solution
        self.own = source_of(answer)
        self.deadline = time.process_time() + SECONDS
        self.survives: Callable[[Function], bool] = lambda function: True  # the extreme inputs
        self.rebound = list(filter(self._may_rebind, rebindings(answer, probe)))
        self.tried: list[Edited] = []

    def wrong_binding(self) -> Cause | None:
        """A notebook variable or a typed number, which is all that is wrong."""
        found = self._first(self.rebound)
        return found and self._with_caveat(found, Cause(*found.diagnosis))

    def _may_rebind(self, rebound: Rebound) -> bool:
        """A judge of properties accepts many changes, so the code must speak for this one."""
        return rebound.fills_a_gap(self.own, self.solution)

    def _is_telling(self, repair: Edited) -> bool:
        """Whether its success would be more than luck."""
        return True

    def notebook_number(self) -> Cause | None:
        """A last resort, since a right answer may use one. Capitals mark a deliberate constant."""
        names = [
            name for name in notebook_values(self.answer) if not name.isupper() or len(name) < 3
        ]
        return Cause(*reads_the_notebook(names[0])) if names else None

    @cached_property
    def repair(self) -> Cause | None:
        def recorded() -> Iterator[Edited]:
            for repair in repairs(self.answer, self.probe):
                self.tried.append(repair)
                yield repair

        found = self._first(filter(self._is_telling, recorded()), spare=SECONDS / 2)
        return found and self._with_caveat(found, Cause(found.name, advice_on(found)))

    def located(self, cause: Cause, shown: bool = True) -> Cause:
        """A cause that was found from the results, with the place in the student's own code.

        Other code can give the same results. So the repair stands alone if the code has not
        `shown` the cause, or if it is only Python that was misread.
        """
        cause = self._fitted(cause)
        soon = min(self.deadline, time.process_time() + GLANCE)
        direct = (r for r in repairs(self.answer, self.probe) if r.name not in MAKESHIFT)
        mending = filter(self.mends, in_time(direct, soon))
        found = next(filter(self._is_plausible, mending), None)
        if found is None:
            return cause
        if found.name in MISREAD or not shown:
            return Cause(cause.name, advice_on(found))
        if cause.status is Status.VARIANT:
            return cause
        return cause._replace(advice=f"{cause.advice} {advice_on(found)}")

    def _fitted(self, cause: Cause) -> Cause:
        return cause._replace(advice=without_absent_loops(cause.advice, code_of(self.answer)))

    def _is_plausible(self, repair: Edited) -> bool:
        return self.survives(repair) and not is_far_fetched(repair, self.solution)

    def failed_mend(self, planted: Function) -> str:
        """What is amiss in the student's own change. The planted bug itself is not given away."""
        if (given := source_of(planted)) is None:
            return ""
        code = ast.unparse(given.tree)
        own = (
            repair
            for repair in in_time(repairs(self.answer, self.probe), self.deadline)
            if self.mends(repair)
            and all(old not in code for old, _ in repair.source.describe(repair.changes))
        )
        found = next(own, None)
        return advice_on(found) if found else ""

    def _first(self, candidates: Iterable[Any], spare: float = 0) -> Any:
        """The first that mends everything, or else the first that mends the ordinary inputs.

        A change that takes code away must mend everything: that code may be meant for the extremes.
        """
        partial = None
        for found in filter(self.mends, in_time(candidates, self.deadline - spare)):
            if self.survives(found):
                return found
            if getattr(found, "name", "") not in (*LOSSY, "wrong_operator", "wrong_number"):
                partial = partial or found
        return partial

    def _with_caveat(self, fix: Function, cause: Cause) -> Cause:
        caveat = "" if self.survives(fix) else _STILL_FAILS
        return cause._replace(advice=cause.advice + caveat)


class FullInquiry(Inquiry):
    """All the questions, for an exercise with one right output. The surest are asked first."""

    def __init__(
        self, answer: Function, call: Function, cases: Sequence[Case], versions: Versions
    ) -> None:
        self.versions, self.search = versions, Search(call, cases)
        self.only_extremes_fail = False
        super().__init__(answer, cases[0].trial.probe, self.search.is_right, versions.source)
        self.rebound = list(filter(self._size_matters, in_time(self.rebound, self.deadline)))

    def of_crash(self) -> Cause | None:
        if cause := self._known():
            return cause
        errors = (case.trial.error for case in self.search.cases if case.trial.error)
        plain = diagnose_crash(next(errors))
        if plain and plain[0] == "name_hidden":
            return None
        if plain and plain[0] == "scalar_only":
            # Any change that makes one number of the array ends this crash, whatever it means.
            if self.repair:
                return None if self.repair.name in ("step_left_out", *LOSSY) else self.repair
            self.tried = [repair for repair in self.tried if repair.name != "step_left_out"]
        cause = self.repair or self._some_lists() or self._slip() or self._repair_and_known()
        if cause or (plain and plain[0] == "undefined_name"):
            return cause
        return self.notebook_number() or self._plain_fact(plain[1] if plain else "")

    def of_values(self, cases: Sequence[Case], parts: Sequence[str]) -> Cause:
        """`cases` are the ordinary ones, or the extremes if only those fail."""
        self.only_extremes_fail = len(cases) < len(self.search.cases)
        if cause := self._known():
            return cause
        if cause := self._symptom(cases):
            return self.located(cause)
        general = Cause(*diagnose(cases, parts))
        if general.name not in (None, *SYMPTOMS):
            return self.located(self._with_leads(general))
        cause = self.repair or self._some_lists() or self._slip()
        cause = cause or self._two_mistakes() or self._known_in_part()
        others = {mistake.name for mistake in self.versions.mistakes} - {general.name}
        if cause and general.name and cause.name not in others:
            return Cause(general.name, f"{general.advice} {cause.advice}")
        cause = cause or self.notebook_number() or self._plain_fact(general.advice)
        return cause or self._with_leads(general)

    def _may_rebind(self, rebound: Rebound) -> bool:
        """Exact numbers are evidence enough, unless they come from one special case."""
        failures = sum(not case.right for case in self.search.cases)
        return failures > 1 or super()._may_rebind(rebound)

    def _is_telling(self, repair: Edited) -> bool:
        """Many changes avoid one overflow, and many hit one number."""
        if self.only_extremes_fail and repair.name == "step_left_out":
            return not is_far_fetched(repair, self.solution)
        errors = [case.trial.error for case in self.search.cases if not case.right]
        if [type(error) for error in errors] == [ZeroDivisionError]:
            return False  # any change to the division ends that, and 0 / 0 is often meant to be 0
        return not (repair.name in _NUDGES and len(errors) == self.search.variety == 1)

    def _is_plausible(self, repair: Edited) -> bool:
        silences = repair.name not in (*MISREAD, *LOSSY) and self.search.silences_code(repair)
        return not silences and super()._is_plausible(repair)

    def _cause(self, version: Any) -> Cause:
        """What a version stands for. It is said of the code only if the code bears it out."""
        cause = self._fitted(self.versions.cause(version))
        if self._shows(version):
            return cause
        return cause._replace(advice=_SAME_RESULTS.format(cause.advice))

    def _shows(self, version: Any) -> bool:
        """Whether the version's advice can be said of this code. What it says of results can."""
        mistake = self.versions.known.get(version)
        return not (mistake and _ABOUT_CODE.search(mistake.advice)) or bears_out(self.own, version)

    def _can_be_said(self, version: Any) -> bool:
        """A version with no advice is told as a piece of code, so the answer must be like it."""
        mistake = self.versions.known.get(version)
        return bool(mistake and mistake.advice) or is_written_in(self.own, version)

    def _with_leads(self, symptom: Cause) -> Cause:
        advice = with_leads(symptom.name, symptom.advice, code_of(self.answer))
        return symptom._replace(advice=advice)

    def _known_in_part(self) -> Cause | None:
        """The one known mistake that gives all the wrong numbers, if special cases are right."""
        if self.search.variety <= 2:
            return None
        advised = in_time(self.versions.advised, self.deadline + SECONDS / 5)
        causes = {
            self._cause(version)
            for version in filter(self.search.covers, advised)
            if self.search.disagreements(version) <= max(1, len(self.search.cases) // 4)
        }
        return causes.pop() if len(causes) == 1 else None

    def _size_matters(self, rebound: Rebound) -> bool:
        """If another number does just as well in its place, a typed number is not a size."""
        other = rebound.with_other_sizes()
        return other is None or not all(
            self.search.outcome(rebound, i).matches(self.search.outcome(other, i))
            for i in range(len(self.search.cases))
        )

    def _plain_fact(self, symptom: str = "") -> Cause | None:
        """What is surely wrong, though it may not be all that is."""
        own, model = self.own, self.versions.source
        if own and (kept := filled_default(own)):
            return Cause(*kept)
        if own and model and len(own.arguments) == len(model.arguments):
            for name, meant in zip(own.arguments, model.arguments, strict=True):
                if name in own.unused and meant not in model.unused:
                    advice = f"Your function never uses its argument `{name}`, and it needs to."
                    return Cause("argument_unused", f"{advice} {symptom}".strip())
                if name in own.overwritten and meant not in model.unused:
                    advice = f"You give the argument `{name}` a new value before you have used it."
                    return Cause("argument_overwritten", f"{advice} {symptom}".strip())
        if own and model and (typed := typed_quantity(own, model)):
            return Cause(typed[0], f"{typed[1]} {symptom}".strip())
        return None

    def _some_lists(self) -> Cause | None:
        found = some_lists_only(self.search.cases, self.solution.arguments if self.solution else [])
        return (self._plain_fact() or self._with_leads(Cause(*found))) if found else None

    def _known(self) -> Cause | None:
        if cause := self.wrong_binding():
            return cause
        alike = filter(self.search.is_like, self.versions.advised)
        version = next(alike, None)
        if not self._shows(version):  # another mistake may give the same numbers
            version = next(filter(self._shows, alike), version)
        # Many causes end in the same crash, or in nothing but zeros. The code itself says more.
        if version is None or (self.search.variety < 2 and version is not self.answer):
            likely = (r for r in self.rebound if r.fills_a_gap(self.own, self.solution))
            if met := self.search.meet(likely, self.versions.nameable, self.deadline):
                return _both(Cause(*met[0].diagnosis), self._said(met[1]))
            if cause := notebook_data(self.answer):
                return cause
            if version and self.repair and not self.repair.advice.endswith(_STILL_FAILS):
                return self.repair
        if version is self.answer:
            return self.versions.cause(version)
        return version and self.located(self._cause(version), self._shows(version))

    def _symptom(self, cases: Sequence[Case]) -> Cause | None:
        for mistake in self.versions.mistakes:
            with suppress(Exception):  # an answer of the wrong form altogether does not show it
                if mistake.symptom and mistake.symptom(cases):
                    return Cause(mistake.name, mistake.advice, mistake.status)
        return None

    def _slip(self) -> Cause | None:
        if self.search.variety < 2:
            return None
        soon = self.deadline - SECONDS / 3  # slow exercises need the rest for pairs
        candidates = in_time([*self.versions.edits, *self.versions.slips], soon)
        found = next(filter(self._can_be_said, filter(self.search.is_same, candidates)), None)
        return self.versions.cause(found) if found else None

    def _said(self, version: Any) -> Cause | None:
        return self._cause(version) if self._can_be_said(version) else None

    def _two_mistakes(self) -> Cause | None:
        pair = None
        if self.search.variety > 2:
            pair = self.search.pair(self.versions.edits, self.versions.slips, self.deadline)
        cause = _both(*map(self._said, pair)) if pair else None
        if pair and all(edit.advice and self._shows(edit) for edit in pair):
            return cause
        return self._repair_and_known() or cause  # the student's own code says more than ours

    def _repair_and_known(self) -> Cause | None:
        whole = (
            repair
            for repair in self.tried
            if not (repair.name in LOSSY or is_far_fetched(repair, self.versions.source))
        )
        slips = [slip for slip in self.versions.slips if slip.name not in LOSSY]
        met = self.search.meet(
            whole, [*self.versions.nameable, *slips], self.deadline + SECONDS / 10
        )
        return met and _both(self._said(met[1]), Cause(met[0].name, advice_on(met[0])))


def _both(first: Cause | None, second: Cause | None) -> Cause | None:
    if not (first and second):
        one = first or second
        return one and Cause(one.name, one.advice + _NOT_ALL)
    status = first.status if first.status is second.status else Status.WRONG
    if first.status is Status.VARIANT:
        first, second = second, first
    advice = f"There are two things to change. (1) {first.advice} (2) {second.advice}"
    return Cause(first.name, advice, status)
