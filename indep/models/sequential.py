"""The posterior after each observation of a sequence, from one elimination.

Every table has a version for each observation that has gone into it. With a shallow order an
observation goes into few tables, so n of them on a chain cost n log n, where n queries cost n².
"""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indep.models.elimination import Scope, Table, eliminate, log_sum, logarithms, spread
from indep.models.planning import shallow_plan
from indep.models.variables import Array

MOST_CELLS = 2**24  # in the versions of one table; past that, separate queries may do better
_VERSION = -1  # the axis of the versions, as a variable


class Versions(NamedTuple):
    """`logs[..., k]` is the table once the first k of the observations at `times` are made."""

    times: NDArray[np.intp]
    logs: Array


def log_posteriors(
    tables: list[Table], sizes: Sequence[int], keep: Scope, evidence: dict[int, int]
) -> Array | None:
    """Up to a constant each, with the steps on the last axis. None if that takes large tables."""
    order = shallow_plan([scope for scope, _ in tables], sizes, keep)
    largest = max(prod(order.largest), prod(sizes[variable] for variable in keep))
    if max(largest * (len(evidence) + 1), order.cells) > MOST_CELLS:
        return None
    never = np.zeros(0, np.intp)
    versioned = [(scope, Versions(never, logs[..., None])) for scope, logs in logarithms(tables)]
    for time, (variable, state) in enumerate(evidence.items()):
        indicator = np.zeros((sizes[variable], 2))
        indicator[np.arange(sizes[variable]) != state, 1] = -np.inf
        versioned.append(((variable,), Versions(np.array([time]), indicator)))
    return eliminate(versioned, order, keep, _combine).logs


def _combine(
    bucket: list[tuple[Scope, Versions]], scope: Scope, variable: int | None
) -> tuple[Scope, Versions]:
    if variable is None:
        return scope, _product(bucket, scope)
    times, logs = _product(bucket, (variable, *scope))
    return scope, Versions(times, log_sum(logs))


def _product(bucket: list[tuple[Scope, Versions]], scope: Scope) -> Versions:
    """By halves, so that a hub's many tables are not each copied for every version."""
    if len(bucket) == 1:
        own, (times, logs) = bucket[0]
        return Versions(times, spread((*own, _VERSION), logs, (*scope, _VERSION)))
    middle = len(bucket) // 2
    first, second = _product(bucket[:middle], scope), _product(bucket[middle:], scope)
    times = np.concatenate([first.times, second.times])
    order = times.argsort(kind="stable")
    in_first = np.concatenate([[0], (order < len(first.times)).cumsum()])
    in_second = np.arange(len(in_first)) - in_first
    return Versions(times[order], first.logs[..., in_first] + second.logs[..., in_second])
