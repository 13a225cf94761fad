"""The tables of a Bayesian network as people type them: `"G | I, D"`, then a row for each case."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np

from indep.core import words
from indep.core.arguments import resolve
from indep.core.graph import Node
from indep.errors import IndepError
from indep.models.factor import Factor
from indep.models.rounding import rounding_of
from indep.models.variables import (
    Array,
    States,
    StatesLike,
    assignment,
    checked_states,
    numbers,
    refuse_large,
    state_index,
)


def typed_factors(tables: Mapping[Any, Any], named: StatesLike) -> list[Factor]:
    if not isinstance(tables, Mapping):
        raise IndepError(
            'a BayesNet takes a dict of tables, as in {"A": [.5, .5], "B | A": [[1, 0], [0, 1]]}; '
            "for a list of Factors there is BayesNet.from_factors"
        )
    families = [(_family(key), rows) for key, rows in tables.items()]
    states: States = {}
    for (node, *_), rows in families:
        some = list(rows.values()) if isinstance(rows, Mapping) else rows
        shape = numbers(some, f"the table of {words.name(node)}").shape
        if not shape or not shape[-1]:
            raise IndepError(f"the table of {words.name(node)} needs a number for each state")
        states[node] = tuple(range(shape[-1]))
    named_states = checked_states(named)
    states.update(zip(resolve(named_states, states), named_states.values(), strict=True))
    return [
        _factor(node, resolve(parents, states), rows, states) for (node, *parents), rows in families
    ]


def _family(key: Any) -> list[Node]:
    """The node, then its parents."""
    if isinstance(key, tuple) and key:
        return list(key)
    if not isinstance(key, str):
        return [key]
    node, _, parents = key.partition("|")
    return [node.strip(), *filter(None, map(str.strip, parents.split(",")))]


def _factor(node: Node, parents: list[Node], rows: Any, states: States) -> Factor:
    scope = {variable: states[variable] for variable in (*parents, node)}
    table = f"the table of {words.name(node)}"
    if len(scope) <= len(parents):
        raise IndepError(f"{table} names a variable twice")
    shape = tuple(map(len, scope.values()))
    refuse_large(shape, words.name(node))
    values = _by_label(rows, scope, table) if isinstance(rows, Mapping) else numbers(rows, table)
    if values.shape not in (shape, (prod(shape[:-1]), shape[-1])):
        raise IndepError(
            f"{table} needs {words.count(prod(shape[:-1]), 'row')} of "
            f"{words.count(shape[-1], 'number')}, not the shape {values.shape}"
        )
    return Factor(scope, values.reshape(shape))._rounded(rounding_of(rows, values))


def _by_label(rows: Mapping[Any, Any], scope: States, table: str) -> Array:
    *parents, _ = scope
    if not parents:
        raise IndepError(f"{table} must be a list; name its states in `states`")
    shape = [len(scope[parent]) for parent in parents]
    found = {}
    for label, row in rows.items():
        one = not isinstance(label, tuple) or (len(parents) == 1 and label in scope[parents[0]])
        case = (label,) if one else label
        if len(case) != len(parents):
            raise IndepError(
                f"in {table}, {label!r} is not a state for each of {words.braced(parents)}"
            )
        found[tuple(state_index(scope, *pair) for pair in zip(parents, case, strict=True))] = row
    if len(found) < len(rows):
        raise IndepError(f"{table} has two rows for the same states")
    for cell in np.ndindex(*shape):
        if cell not in found:
            missing = assignment((p, scope[p][k]) for p, k in zip(parents, cell, strict=True))
            raise IndepError(f"{table} has no row for {missing}")
    return numbers([found[cell] for cell in np.ndindex(*shape)], table)
