"""The choices that every test on data shares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, TypeAlias

from indep.core.arguments import as_seed, whole_number
from indep.core.graph import Node, Nodes
from indep.data.corrections import CORRECTIONS
from indep.errors import IndepError, UnknownNameError

OwnTest: TypeAlias = Callable[..., Any]
Ordinal: TypeAlias = Nodes | Mapping[Node, Sequence[Any] | None]


@dataclass(frozen=True)
class Options:
    """The keywords of `check`, `check_markov` and `audit` with data, which `audit` describes."""

    test: str | OwnTest = "auto"
    alpha: float = 0.05
    correction: str = "holm"
    tolerance: float = 0.1
    ignore_negligible: bool = False
    categorical: Nodes = ()
    ordinal: Ordinal = ()
    continuous: Nodes = ()
    counts: Node | None = None
    cluster: Node | None = None
    sampling_weights: Node | None = None
    observations: int | None = None
    seed: int = 0

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> "Options":
        known = [field.name for field in fields(cls)]
        for keyword in keywords:
            if keyword == "weights":
                raise IndepError(
                    "weights could mean two things: sampling_weights are those of a survey, "
                    "and counts say how often each row occurred"
                )
            if keyword not in known:
                raise UnknownNameError.among(keyword, known, "option")
        return cls(**keywords)

    def __post_init__(self) -> None:
        if not isinstance(self.correction, str) or self.correction not in CORRECTIONS:
            raise UnknownNameError.among(self.correction, CORRECTIONS, "correction")
        for name in ("alpha", "tolerance"):
            value: Any = getattr(self, name)
            if not isinstance(value, Real) or not 0 < float(value) < 1:
                raise IndepError(f"{name} must be a number between 0 and 1, not {value!r}")
        for name in ("counts", "cluster", "sampling_weights"):
            column = getattr(self, name)
            if not isinstance(column, tuple | str) and hasattr(column, "__len__"):
                raise IndepError(f"{name} is the name of one column, not a {type(column).__name__}")
        if self.observations is not None:
            whole_number(self.observations, "the number of observations", least=3)
        object.__setattr__(self, "seed", as_seed(self.seed))
