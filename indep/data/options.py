"""The choices that every test on data shares."""

from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

from indep.core.graph import Node, Nodes
from indep.errors import IndepError, UnknownNameError

TESTS = ("auto", "chi2", "g", "correlation")


@dataclass(frozen=True)
class Options:
    """The keywords that `check`, `check_markov` and `audit` take with data.

    test         `auto`, or the classical `chi2`, `g` or (partial) `correlation` test
    alpha        the accepted chance of contradicting any claim when all are true
    tolerance    a claim is consistent with the data if its effect is shown to be below this
    categorical  columns to take as categories, whatever they hold
    continuous   columns to take as numbers, however few their values
    counts       the column that says how often each row occurred; False if there is none
    seed         of the permutations
    """

    test: str = "auto"
    alpha: float = 0.05
    tolerance: float = 0.1
    categorical: Nodes = ()
    continuous: Nodes = ()
    counts: Node | None = None
    seed: int = 0

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> "Options":
        known = [field.name for field in fields(cls)]
        for keyword in keywords:
            if keyword not in known:
                raise UnknownNameError.among(keyword, known, "option")
        return cls(**keywords)

    def __post_init__(self) -> None:
        if self.test not in TESTS:
            raise UnknownNameError.among(self.test, TESTS, "test")
        for name in ("alpha", "tolerance"):
            value: Any = getattr(self, name)
            if not isinstance(value, Real) or not 0 < float(value) < 1:
                raise IndepError(f"{name} must be a number between 0 and 1, not {value!r}")
        seed: Any = self.seed
        if not isinstance(seed, Integral) or seed < 0:
            raise IndepError(f"the seed must be a whole number from 0 up, not {seed!r}")
