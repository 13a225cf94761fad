"""`Factor`: a table of non-negative numbers over named variables with named states."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import islice, product
from math import inf, prod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from indep.core import words
from indep.core.distribution import Distribution
from indep.core.graph import Node, Nodes
from indep.errors import IndepError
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
)

if TYPE_CHECKING:
    import pandas as pd

SHOWN_ROWS = 64
MAX_ENERGY = 700  # beyond it, exp(−E) leaves the range of a float


class Factor(Distribution):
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

    __slots__ = ("states", "values")
    __array_ufunc__ = None  # so that a numpy number times a factor is a factor

    states: States
    values: Array

    def __init__(self, states: StatesLike, values: ArrayLike):
        self.states = checked_states(states)
        self.values = numbers(values, "the values of a table")
        shape = tuple(map(len, self.states.values()))
        if self.values.shape != shape:
            refuse_large(shape, "the factor")
            if self.values.shape != (prod(shape),):
                raise IndepError(
                    f"the table over {words.braced(self.states)} needs values of shape {shape}, "
                    f"not {self.values.shape}"
                )
            self.values = self.values.reshape(shape)
        if not (self.values.min() >= 0 and self.values.max() < inf):
            bad = next(value for value in self.values.flat if not 0 <= value < inf)
            raise IndepError(
                f"the table over {words.braced(self.states)} holds {bad:g}; "
                "its values must be finite and not negative"
            )
        self.values.setflags(write=False)

    @classmethod
    def trusted(cls, states: States, values: Array) -> "Factor":
        """A factor from tuples of states and an array that are known to be valid. No copy."""
        factor = object.__new__(cls)
        factor.states = states
        factor.values = np.asarray(values)
        factor.values.setflags(write=False)
        return factor

    @classmethod
    def from_energies(cls, states: StatesLike, energies: ArrayLike) -> "Factor":
        """The potential exp(−E). An infinite energy rules its assignment out."""
        array = numbers(energies, "energies")
        if not np.all((np.abs(array) <= MAX_ENERGY) | (array == inf)):
            raise IndepError(
                f"an energy must be between -{MAX_ENERGY} and {MAX_ENERGY}, or inf; "
                "adding a constant to a table's energies leaves the distribution as it is"
            )
        return cls(states, np.exp(-array))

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
        return cls(*tally_rows(variables, rows, weights)).normalize()

    @classmethod
    def from_frame(cls, frame: "pd.DataFrame", weights: Node | None = None) -> "Factor":
        """`from_rows` for a pandas DataFrame, in which the column `weights` weighs the rows."""
        return cls(*tally_frame(frame, weights)).normalize()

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
            return Factor(states, mine * theirs)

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
        values = first.sum(axis=tuple(range(len(kept), first.ndim)))
        return Factor({variable: self.states[variable] for variable in kept}, values)

    def reduce(self, given: Evidence) -> "Factor":
        """The part that agrees with the evidence, without the observed variables."""
        fixed = observed(self.states, given)
        rest = {variable: own for variable, own in self.states.items() if variable not in fixed}
        return Factor.trusted(
            rest, self.values[tuple(fixed.get(v, slice(None)) for v in self.states)]
        )

    def normalize(self) -> "Factor":
        """This factor, scaled to sum to 1."""
        if not (largest := self.values.max()):
            raise impossible(None)
        values = self.values if 1e-100 < largest < 1e100 else self.values / largest
        return Factor.trusted(self.states, values / values.sum())

    def query(self, x: Nodes, *, given: Evidence = None) -> "Factor":
        """P(x | given), with this factor as the joint distribution."""
        asked = chosen(x, self.states)
        observed(self.states, given, asked)
        agreeing = self.reduce(given)
        if not agreeing.values.any():
            raise impossible(given)
        return agreeing.normalize().marginal(asked)

    def sample(self, n: int, *, seed: int | None = 0, **options: Any) -> "pd.DataFrame":
        """`n` rows, with this factor as the joint distribution. The options are a network's."""
        from indep.models.markov_net import MarkovNet

        return MarkovNet([self]).sample(n, seed=seed, **options)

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

    def _cells(self) -> tuple[list[list[str]], str]:
        """The header and the rows that are shown, and a note if some are not."""
        header = [*map(words.name, self.states), "P" if self.normalized else "value"]
        body = [
            [*(words.printable(str(state)) for state in states), decimal(value)]
            for states, value in islice(self.rows(), SHOWN_ROWS)
        ]
        rest = self.values.size - len(body)
        return [header, *body], f"… and {words.count(rest, 'more row')}" if rest else ""

    def __str__(self) -> str:
        cells, note = self._cells()
        return "\n".join([*words.columns(cells, ""), note]).rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        (header, *body), note = self._cells()

        def row(tag: str, cells: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        rows = "".join(row("td", cells) for cells in body)
        table = f"<table><thead>{row('th', header)}</thead><tbody>{rows}</tbody></table>"
        return table + (f"<p>{note}</p>" if note else "")

    def __eq__(self, other: object) -> bool:
        """The same states and values, up to rounding, whatever the order of the variables."""
        if not isinstance(other, Factor):
            return NotImplemented
        return self.states == other.states and np.allclose(
            self.values, spread(other.variables, other.values, self.variables), rtol=1e-12, atol=0
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.states.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Factor.trusted, (self.states, self.values)


def spread(scope: Sequence[Node], values: Array, onto: Sequence[Node]) -> Array:
    """A view of `values` that broadcasts over the variables `onto`, which include its own."""
    axes = [scope.index(variable) for variable in onto if variable in scope]
    shape = [values.shape[scope.index(variable)] if variable in scope else 1 for variable in onto]
    return values.transpose(axes).reshape(shape)


def decimal(value: float) -> str:
    """Four places, or more where those would pass a small number off as 0 or a large one as 1."""
    if 0 < abs(value) < 0.001 or abs(value) >= 1e6:
        return f"{value:.3e}"
    return f"{value:.12g}" if 0.99995 <= value < 1 - 1e-12 else f"{value:.4f}"
