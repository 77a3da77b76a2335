"""Compare a learner's answer with the right one, and say in words how it differs."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from html import escape
from inspect import signature
from itertools import compress
from types import CodeType, FrameType
from typing import Any, Literal

import numpy as np

from .contrasts import contrast, failure
from .figures import BLUE, GREY, ORANGE

Status = Literal["right", "wrong", "not attempted"]
Case = tuple[Any, ...]


@dataclass(frozen=True)
class Verdict:
    """What a check found. A notebook shows it as a coloured note."""

    exercise: str
    status: Status
    message: str
    evidence: str = ""

    def __str__(self) -> str:
        return f"{self.status.capitalize()}. {self.message}\n{self.evidence}".strip()

    def _repr_mimebundle_(self, **_options: Any) -> tuple[dict[str, str], dict[str, Any]]:
        colour = {"right": BLUE, "wrong": ORANGE, "not attempted": GREY}[self.status]
        evidence = f"<pre>{escape(self.evidence)}</pre>" if self.evidence else ""
        html = (
            f'<div style="border-left: 5px solid {colour}; padding: 4px 10px">'
            f"<b>{self.status.capitalize()}.</b> {escape(self.message)}{evidence}</div>"
        )
        found = {"exercise": self.exercise, "status": self.status}
        return {"text/plain": str(self), "text/html": html}, {"verdict": found}


@dataclass(frozen=True)
class Exercise:
    """One exercise: what is right, what often goes wrong, and the help on offer.

    With `cases`, the answer is a function. `cases(rng)` lists the arguments to try, and `right`
    and each of `mistakes` are functions too. Without `cases` they are all plain values.
    The keys of `mistakes` are their diagnoses. `hints` and `working` are Markdown.
    An answer may call the library's networks and solvers only if `uses_library` is set.

    >>> square = Exercise(
    ...     "square",
    ...     right=lambda x: x**2,
    ...     cases=lambda rng: [(3.0,), (rng.normal(),)],
    ...     mistakes={"This doubles x.": lambda x: 2 * x},
    ... )
    >>> print(square.check(lambda x: x + x))
    Wrong. This doubles x.
    input     x = 3
    yours     6
    expected  9
    """

    id: str
    right: Any
    cases: Callable[[np.random.Generator], Sequence[Case]] | None = None
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    hints: Sequence[str] = ()
    working: str = ""
    rtol: float = 1e-6
    atol: float = 1e-12
    uses_library: bool = False
    points: int = 1

    def check(self, attempt: Any, seed: int = 0, *, graded: bool = False) -> Verdict:
        """Judge `attempt`. Another `seed` draws other cases.

        A `graded` attempt may not call `right`, even where it may use the library.
        """
        if attempt is ...:
            return self._not_attempted()
        if self.cases is None:
            return self._check_value(attempt)
        if not callable(attempt):
            return self._wrong("Give the check your function's name, with no brackets after it.")
        return self._check_function(attempt, self.cases(np.random.default_rng(seed)), graded)

    def _check_value(self, attempt: Any) -> Verdict:
        if self._same(attempt, self.right):
            return Verdict(self.id, "right", "That is the value.")
        # The expected value is not shown: it would be the whole answer.
        known = (text for text, value in self.mistakes.items() if self._same(attempt, value))
        return self._wrong(
            next(known, self._contrast(attempt, self.right)), f"yours  {_short(attempt)}"
        )

    @np.errstate(all="ignore")
    def _check_function(self, attempt: Callable, cases: Sequence[Case], graded: bool) -> Verdict:
        results, changed = [], set[str]()
        right = getattr(self.right, "__code__", None)
        for case in cases:
            try:
                with _library_calls(case, right) as borrowed:
                    results.append(attempt(*(lent := deepcopy(case))))
            except NotImplementedError:
                return self._not_attempted()
            except Exception as error:
                return self._wrong(failure(error), self._input(case))
            if results[-1] is ...:
                return self._not_attempted()
            copied = attempt is self.right or (graded and right in borrowed)
            if copied or (borrowed and not self.uses_library):
                return self._wrong("This hands the work to lessons_lib. Write it out yourself.")
            changed |= self._changed(case, lent)
        for case, result in zip(cases, results, strict=True):
            expected = _call(self.right, case)
            if not self._same(result, expected):
                both = f"yours     {_short(result)}\nexpected  {_short(expected)}"
                diagnosis = self._known_mistake(cases, results) or self._contrast(result, expected)
                return self._wrong(diagnosis, f"{self._input(case)}\n{both}")
        message = f"Your function agrees on all {len(cases)} inputs."
        if changed:
            message += f" But it changes the caller's {' and '.join(sorted(changed))}: use a copy."
        return Verdict(self.id, "right", message)

    def _changed(self, case: Case, lent: Case) -> set[str]:
        """The names of the arrays and lists that are no longer what was lent."""
        changed = [_entries(old) != _entries(new) for old, new in zip(case, lent, strict=True)]
        return set(compress(signature(self.right).parameters, changed)) if any(changed) else set()

    def _known_mistake(self, cases: Sequence[Case], results: list[Any]) -> str | None:
        for diagnosis, mistake in self.mistakes.items():
            pairs = zip(cases, results, strict=True)
            if all(self._same(result, _call(mistake, case)) for case, result in pairs):
                return diagnosis
        return None

    def _contrast(self, yours: Any, expected: Any) -> str:
        if not isinstance(expected, tuple) or yours is None:
            return contrast(yours, expected)
        if not _several(yours) or len(yours) != len(expected):
            return f"There should be {len(expected)} results, with commas between them."
        if self._same(list(yours)[::-1], expected):
            return "The results are right and their order is not."
        k = list(map(self._same, yours, expected)).index(False)
        part = self._contrast(list(yours)[k], expected[k])
        return f"Look at result {k + 1} of {len(expected)}. {part}"

    def _same(self, yours: Any, expected: Any) -> bool:
        if isinstance(expected, str):
            return isinstance(yours, str) and yours.strip().casefold() == expected.casefold()
        if isinstance(expected, tuple | list):  # several results, perhaps of different shapes
            return (
                _several(yours)
                and len(yours) == len(expected)
                and all(map(self._same, yours, expected))
            )
        try:
            if isinstance(expected, set | dict | None):
                return bool(yours == expected)
            yours, expected = np.asarray(yours), np.asarray(expected)
            if yours.shape != expected.shape:
                return False
            if expected.dtype.kind in "OU":
                return bool(np.all(yours == expected))
            return np.allclose(yours, expected, self.rtol, self.atol, equal_nan=True)
        except (TypeError, ValueError):  # not even numbers
            return False

    def _input(self, case: Case) -> str:
        arguments = signature(self.right).bind(*case).arguments
        lines = "\n".join(f"{name} = {_short(value)}" for name, value in arguments.items())
        return "input     " + lines.replace("\n", "\n" + " " * 10)

    def _wrong(self, message: str, evidence: str = "") -> Verdict:
        return Verdict(self.id, "wrong", message, evidence)

    def _not_attempted(self) -> Verdict:
        advice = "Replace the three dots in the cell above, run that cell, then run this one."
        return Verdict(self.id, "not attempted", f'{advice} For help, run hint("{self.id}").')


def _entries(value: Any) -> str:
    """An array or list written out in full, so that NaN equals NaN. Nothing for anything else."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    return repr(value) if isinstance(value, list) else ""


def _several(value: Any) -> bool:
    return isinstance(value, tuple | list) or np.ndim(value) > 0


def _call(function: Callable, case: Case) -> Any:
    """Call with copies, so that a function that changes its arguments spoils no other call."""
    return function(*deepcopy(case))


@contextmanager
def _library_calls(case: Case, right: CodeType | None) -> Iterator[set[CodeType]]:
    """Collect the learner's calls of the library and of `right`, but for the functions given."""
    given = {getattr(argument, "__code__", None) for argument in case}
    calls: set[CodeType] = set()

    def module(frame: FrameType | None) -> str:
        return str(frame.f_globals.get("__name__")) if frame else ""

    def watch(frame: FrameType, event: str, _argument: object) -> None:
        if event != "call" or frame.f_code in given:
            return
        if frame.f_code is right or (
            module(frame).startswith(("lessons_lib.networks", "lessons_lib.solvers"))
            and (module(frame.f_back) == __name__ or "lessons_lib" not in module(frame.f_back))
        ):
            calls.add(frame.f_code)

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield calls
    finally:
        sys.setprofile(previous)


def _short(value: Any) -> str:
    """A value as a learner would write it, cut short if it is long."""
    if isinstance(value, tuple):
        return f"({', '.join(map(_short, value))})"
    if isinstance(value, list) and any(map(callable, value)):
        return f"[{', '.join(map(_short, value))}]"
    if isinstance(value, float | np.floating):
        return f"{value:.8g}"
    if isinstance(value, np.ndarray | np.generic):
        return np.array2string(np.asarray(value), precision=7, threshold=40, separator=", ")
    if callable(value) and hasattr(value, "__name__"):
        return f"the function {value.__doc__ or value.__name__}".splitlines()[0]
    text = repr(value)
    return text if len(text) <= 400 else text[:400] + " ..."
