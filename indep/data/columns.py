"""A column of the user's table as the tests take it: categories, grades or numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from indep.core import words
from indep.core.graph import Node
from indep.data.values import MAX_CODES, as_text, finite, is_categorical, labels
from indep.errors import IndepError

Array: TypeAlias = NDArray[Any]

_NUMBERED = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+)?")  # as in 3+, 18-24 or "1 - never"


class ColumnType(NamedTuple):
    kind: str
    levels: int | None

    def __str__(self) -> str:
        return self.kind if self.levels is None else f"{self.kind} ({self.levels:,})"


@dataclass(frozen=True, eq=False)
class Column:
    """Codes for the `labels`, from 0 up, or numbers where there are no labels.

    `present` marks the rows that have a value, and is None if all do.
    """

    name: Node
    values: Array
    labels: "pd.Index[Any] | None" = None
    present: Array | None = None
    ordered: bool = False

    @property
    def levels(self) -> int | None:
        return None if self.labels is None else len(self.labels)

    @property
    def nominal(self) -> bool:
        """Whether these are categories with no order to use. Two never have one."""
        return self.labels is not None and not (self.ordered and len(self.labels) > 2)

    @property
    def type(self) -> ColumnType:
        kind = "continuous" if self.labels is None else "categorical" if self.nominal else "ordinal"
        return ColumnType(kind, self.levels)


def categories(node: Node, cells: "pd.Series[Any]") -> Column:
    array: Any = cells.array
    codes, present = array.codes, None
    if codes.min() < 0:
        codes, present = np.maximum(codes, 0), codes >= 0
    return Column(node, codes.view(f"u{codes.itemsize}"), array.categories, present, array.ordered)


def numbers(node: Node, values: Array) -> Column:
    present = ~np.isnan(values)
    return Column(node, values, None, None if present.all() else present)


def numbers_or_codes(node: Node, values: Array) -> Column:
    """Numbers stand for categories if they are two values, or a few whole ones that recur."""
    if len(pd.unique(values[:1000])) <= MAX_CODES + 1:
        codes, found = pd.factorize(values, sort=True)
        few = len(found) <= min(MAX_CODES, len(values) / 2) and (found == np.floor(found)).all()
        if few or len(found) <= 2:
            coded = pd.Categorical.from_codes(codes, pd.Index(found), validate=False)
            return categories(node, pd.Series(coded))
    return numbers(node, values)


def grades(node: Node, cells: "pd.Series[Any]", order: Sequence[Any] | None) -> Column:
    """Ordered categories. Without an `order`, the labels must show theirs by a number."""
    if order is None and is_categorical(cells) and cells.cat.ordered:
        return categories(node, cells)
    if order is None and cells.dtype.kind in "biuf":
        return categories(node, pd.Series(pd.Categorical(finite(cells), ordered=True)))
    cells = labels(cells)
    found = cells.cat.categories.tolist()
    ranked = (
        _by_number(cells.name, found) if order is None else _as_listed(cells.name, found, order)
    )
    return categories(node, cells.cat.reorder_categories(ranked, ordered=True))


def _by_number(name: Node, found: list[str]) -> list[str]:
    starts = {float(start[0]): label for label in found if (start := _NUMBERED.match(label))}
    if len(starts) < len(found) > 2:
        shown = words.first(found, 6)[0]
        raise IndepError(
            f"the labels of {name!r} don't show their order; list them from low to high, in the "
            f"form ordinal={{{name!r}: {shown}}} or --ordinal {name}={','.join(shown)}"
        )
    return [starts[number] for number in sorted(starts)] if len(found) > 2 else found


def _as_listed(name: Node, found: list[str], order: Sequence[Any]) -> list[str]:
    if isinstance(order, str | set | frozenset) or not hasattr(order, "__len__"):
        raise IndepError(f"the order of {name!r} is a list of its labels, not {order!r}")
    exact = {as_text(label): k for k, label in enumerate(order)}
    if len(exact) < len(order):
        raise IndepError(f"the order of {name!r} has a label twice")
    place = {label.casefold(): k for label, k in exact.items()} | exact
    ranks = {label: place.get(label, place.get(label.casefold(), -1)) for label in found}
    if unlisted := [label for label in found if ranks[label] < 0]:
        raise IndepError(f"the order of {name!r} leaves out {words.literals(unlisted)}")
    return sorted(found, key=ranks.__getitem__)


def joint_codes(columns: Sequence[Column], rows: int) -> tuple[Array, int]:
    """One code for each combination of categories, and a bound on the codes of at most 4·rows."""
    if not columns:
        return np.zeros(rows, np.uint8), 1
    codes, size = columns[0].values, columns[0].levels or 1
    for column in columns[1:]:
        codes, size = crossed(codes, size, column.values, column.levels or 1)
        if size > 4 * rows:
            codes, found = pd.factorize(codes)
            size = len(found) or 1
    return codes, size


def crossed(first: Array, size: int, second: Array, levels: int) -> tuple[Array, int]:
    """Codes for pairs of codes, in the narrowest type, which is also the quickest."""
    size *= levels
    codes = first.astype(np.min_scalar_type(size) if size < 2**32 else np.int64)
    codes *= levels
    return np.add(codes, second, out=codes, casting="unsafe"), size


def renumbered(codes: Array) -> Array:
    """The same codes from 0 up, without gaps."""
    return (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
