"""`Factor`: a table of non-negative numbers over named variables with named states."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from math import inf, prod
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from indep.core import typeset, words
from indep.core.blocks import Block, Table, more
from indep.core.distribution import Distribution
from indep.core.graph import Node, Nodes
from indep.core.phrases import name
from indep.errors import IndepError
from indep.models.elimination import spread
from indep.models.frozen import Frozen, FrozenDict
from indep.models.rounding import rounding_of
from indep.models.sampling import sample_rows
from indep.models.tally import tally_frame, tally_rows
from indep.models.variables import (
    Array,
    Evidence,
    State,
    States,
    StatesLike,
    checked_states,
    chosen,
    impossible,
    merged_states,
    numbers,
    observed,
    refuse_large,
    state_text,
)

if TYPE_CHECKING:
    import pandas as pd

SHOWN_ROWS = 64
MAX_ENERGY = 700  # beyond it, exp(−E) leaves the range of a float


class Factor(Frozen, Distribution):
    """A number for each assignment of some variables. Normalized, it is a joint distribution.

    `states` maps each variable to its states, or to how many it has, in the axis order of
    `values`. A flat list of values is read with the last variable changing fastest.

    >>> rain = Factor({"Rain": ["no", "yes"]}, [0.8, 0.2])
    >>> wet = Factor({"Rain": ["no", "yes"], "Wet": 2}, [[0.9, 0.1], [0.1, 0.9]])
    >>> print((rain * wet).reduce({"Wet": 1}).normalize())
    Rain  P
    no    0.3077
    yes   0.6923
    """

    __array_ufunc__ = None  # so that a numpy number times a factor is a factor

    states: States
    values: Array
    _rounding: float  # the relative error of values that came in less than double precision

    def __init__(self, states: StatesLike, values: ArrayLike):
        own, array = checked_states(states), numbers(values, "the values of a table")
        shape = tuple(map(len, own.values()))
        if array.shape != shape:
            refuse_large(shape, "the factor")
            if array.shape != (prod(shape),):
                raise IndepError(
                    f"the table over {words.braced(own)} needs values of shape {shape}, "
                    f"not {array.shape}"
                )
            array = array.reshape(shape)
        if not (array.min() >= 0 and array.max() < inf):
            bad = next(value for value in array.flat if not 0 <= value < inf)
            raise IndepError(
                f"the table over {words.braced(own)} holds {bad:g}; "
                "its values must be finite and not negative"
            )
        self._set(states=FrozenDict(own), values=array, _rounding=rounding_of(values, array))

    @classmethod
    def trusted(cls, states: States, values: Array, rounding: float = 0.0) -> "Factor":
        """A factor from tuples of states and an array that are known to be valid. No copy."""
        factor, values = object.__new__(cls), np.asarray(values)
        values.setflags(write=False)
        vars(factor).update(states=FrozenDict(states), values=values, _rounding=rounding)
        return factor

    def _rounded(self, rounding: float) -> "Factor":
        return Factor.trusted(self.states, self.values, max(self._rounding, rounding))

    @classmethod
    def from_energies(cls, states: StatesLike, energies: ArrayLike) -> "Factor":
        """The potential exp(−E). An infinite energy rules its assignment out."""
        array = numbers(energies, "energies")
        if not np.all((np.abs(array) <= MAX_ENERGY) | (array == inf)):
            raise IndepError(
                f"an energy must be between -{MAX_ENERGY} and {MAX_ENERGY}, or inf; "
                "adding a constant to a table's energies leaves the distribution as it is"
            )
        largest = np.abs(array[array < inf]).max(initial=0)
        return cls(states, np.exp(-array))._rounded(rounding_of(energies, array) * largest)

    @classmethod
    def from_rows(
        cls,
        variables: Iterable[Node] | StatesLike,
        rows: Iterable[Any],
        weights: ArrayLike | None = None,
    ) -> "Factor":
        """The joint distribution of some rows, each a list or dict with a state for each variable.

        Rows are equally likely, unless they have `weights` or end in a weight. Repeats add up.
        States are sorted, unless `variables` maps each variable to its own.

        >>> Factor.from_rows(["A", "B"], [(0, 0, 3), (1, 1, 1)]).values.tolist()
        [[0.75, 0.0], [0.0, 0.25]]
        """
        states, values, rounding = tally_rows(variables, rows, weights)
        return cls(states, values)._rounded(rounding).normalize()

    @classmethod
    def from_frame(cls, frame: "pd.DataFrame", weights: Node | None = None) -> "Factor":
        """`from_rows` for a pandas DataFrame, in which the column `weights` weighs the rows."""
        states, values, rounding = tally_frame(frame, weights)
        return cls(states, values)._rounded(rounding).normalize()

    @property
    def variables(self) -> tuple[Node, ...]:
        return tuple(self.states)

    @property
    def normalized(self) -> bool:
        return bool(self.values.max() < 2 and abs(self.values.sum() - 1) < 1e-9)

    def __mul__(self, other: "Factor | float") -> "Factor":
        """The product, over the variables of both."""
        if isinstance(other, int | float | np.number):
            other = Factor({}, other)
        if not isinstance(other, Factor):
            return NotImplemented
        states = merged_states([self.states, other.states])
        refuse_large([len(own) for own in states.values()], "the product")
        mine, theirs = (spread(f.variables, f.values, list(states)) for f in (self, other))
        with np.errstate(over="ignore"):  # which the constructor refuses, with a message
            return Factor(states, mine * theirs)._rounded(max(self._rounding, other._rounding))

    __rmul__ = __mul__

    def product(self, *others: "Factor") -> "Factor":
        """The same as `*`, for any number of factors."""
        for other in others:
            self = self * other
        return self

    def marginalize(self, variables: Nodes) -> "Factor":
        """Sum these variables out."""
        gone = chosen(variables, self.states)
        return self.marginal([variable for variable in self.states if variable not in gone])

    def marginal(self, variables: Nodes) -> "Factor":
        """Keep these variables, in this order, and sum the others out."""
        kept = chosen(variables, self.states)
        first = np.moveaxis(self.values, [self.variables.index(v) for v in kept], range(len(kept)))
        with np.errstate(over="ignore"):
            values = first.sum(axis=tuple(range(len(kept), first.ndim)))
        return Factor({v: self.states[v] for v in kept}, values)._rounded(self._rounding)

    def reduce(self, given: Evidence) -> "Factor":
        """The part that agrees with the evidence, without the observed variables."""
        seen = observed(self.states, given)
        rest = {variable: own for variable, own in self.states.items() if variable not in seen}
        values = self.values[tuple(seen.get(v, slice(None)) for v in self.states)]
        return Factor.trusted(rest, values, self._rounding)

    def normalize(self) -> "Factor":
        """This factor, scaled to sum to 1."""
        if not (largest := self.values.max()):
            raise impossible(None)
        values = self.values if 1e-100 < largest < 1e100 else self.values / largest
        return Factor.trusted(self.states, values / values.sum(), self._rounding)

    def query(self, x: Nodes, *, given: Evidence = None) -> "Factor":
        """P(x | given), with this factor as the joint distribution."""
        asked = chosen(x, self.states)
        observed(self.states, given, asked)
        agreeing = self.reduce(given)
        if not agreeing.values.any():
            raise impossible(given)
        return agreeing.normalize().marginal(asked)

    def sample(
        self,
        n: int,
        *,
        seed: int | None = 0,
        given: Evidence = None,
        method: Literal["exact", "gibbs"] = "exact",
        burn_in: int = 200,
        thin: int = 1,
    ) -> "pd.DataFrame":
        """`n` rows, with this factor as the joint distribution. The options are a network's."""
        number = {variable: k for k, variable in enumerate(self.states)}
        evidence = {number[v]: k for v, k in observed(self.states, given).items()}
        tables = [(tuple(number.values()), self.values)]
        return sample_rows(self.states, tables, [], evidence, n, seed, method, burn_in, thin)

    def __getitem__(self, key: Any) -> float:
        """One value: `f["a0", "b1"]`, `f[{"A": "a0", "B": "b1"}]`, or just `f["a0"]`."""
        if not isinstance(key, Mapping):
            one = len(self.states) == 1 and key in self.states[self.variables[0]]
            states = key if isinstance(key, tuple) and not one else (key,)
            if len(states) != len(self.states):
                raise IndepError(f"give one state for each of {words.braced(self.states)}")
            key = dict(zip(self.states, states, strict=True))
        cell = self.reduce(key)
        if cell.states:
            raise IndepError(f"no state is given for {words.names(cell.states)}")
        return float(cell.values)

    __iter__ = None  # indexing is by state, so Python must not count through it

    def rows(self) -> Iterator[tuple[tuple[State, ...], float]]:
        """Each assignment with its value, the last variable changing fastest."""
        return zip(product(*self.states.values()), map(float, self.values.flat), strict=True)

    def to_pandas(self) -> "pd.Series[float]":
        """The values, indexed by the states."""
        import pandas as pd

        if not self.states:
            return pd.Series([float(self.values)])
        index = pd.MultiIndex.from_product(list(self.states.values()), names=self.variables)
        flat = index.get_level_values(0) if len(self.states) == 1 else index
        return pd.Series(self.values.flatten(), index=flat)

    def to_dict(self) -> dict[str, Any]:
        return {
            "variables": list(self.states),
            "states": [list(own) for own in self.states.values()],
            "values": self.values.tolist(),
        }

    def blocks(self) -> list[Block]:
        rows = [
            [*map(state_text, states), decimal(value)]
            for states, value in islice(self.rows(), SHOWN_ROWS)
        ]
        header = [*map(name, self.states), "P" if self.normalized else "value"]
        return [Table(rows, header), *more(self.values.size - len(rows), "row")]

    def __str__(self) -> str:
        return typeset.text(self.blocks())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return typeset.html(self.blocks())

    def __eq__(self, other: object) -> bool:
        """The same states and values, up to rounding, whatever the order of the variables."""
        if not isinstance(other, Factor):
            return NotImplemented
        return self.states == other.states and np.allclose(
            self.values, spread(other.variables, other.values, self.variables), rtol=1e-12, atol=0
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.states.items()))


def decimal(value: float) -> str:
    """Four places, or more where those would pass a small number off as 0 or a large one as 1."""
    if 0 < abs(value) < 0.001 or abs(value) >= 1e6:
        return f"{value:.3e}"
    return f"{value:.12g}" if 0.99995 <= value < 1 - 1e-12 else f"{value:.4f}"
