"""Variable elimination, on tables whose variables are numbers.

Each table waits in the bucket of its first variable to go. A bucket is multiplied out, its
variable is summed away, and the result moves on to a later bucket.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from indep import limits
from indep.core.progress import track
from indep.models.planning import Plan, plan
from indep.models.variables import Array

Scope: TypeAlias = tuple[int, ...]
Table: TypeAlias = tuple[Scope, Array]
T = TypeVar("T")

_ALL = slice(None)


def reduced(tables: Iterable[Table], evidence: Mapping[int, int]) -> list[Table]:
    """The tables at the observed states, without the observed variables."""
    unaffected = evidence.keys().isdisjoint
    return [
        (scope, values)
        if unaffected(scope)
        else (
            tuple([variable for variable in scope if variable not in evidence]),
            values[tuple([evidence.get(variable, _ALL) for variable in scope])],
        )
        for scope, values in tables
    ]


def spread(scope: Sequence[Hashable], values: Array, onto: Sequence[Hashable]) -> Array:
    """A view of `values` that broadcasts over the variables `onto`, which include its own."""
    axes = [scope.index(variable) for variable in onto if variable in scope]
    shape = [values.shape[scope.index(variable)] if variable in scope else 1 for variable in onto]
    return values.transpose(axes).reshape(shape)


def logarithm(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(values)


def logarithms(tables: Iterable[Table]) -> list[Table]:
    with np.errstate(divide="ignore"):
        return [(scope, np.log(values)) for scope, values in tables]


def rescaled(logs: Array) -> Array:
    """The exponentials, up to a constant that keeps them in range."""
    peak = logs.max()
    return np.asarray(np.exp(logs - peak) if peak > -np.inf else np.zeros_like(logs))


def planned(tables: list[Table], sizes: Sequence[int], keep: Scope) -> Plan:
    """An order of elimination, once it is known to fit."""
    order = plan([scope for scope, _ in tables], sizes, keep)
    order.refuse_large("exact inference", limits.ELIMINATION_CELLS)
    return order


def log_margin(logs: list[Table], sizes: Sequence[int], keep: Scope) -> Array:
    """The logarithm of the sum down to `keep`, from tables of logarithms."""
    return eliminate(logs, planned(logs, sizes, keep), keep, log_sum_product)


def eliminate(
    tables: list[tuple[Scope, T]],
    plan: Plan,
    keep: Scope,
    combine: Callable[[list[tuple[Scope, T]], Scope, int | None], tuple[Scope, T]],
) -> T:
    """The product of the tables, summed down to `keep`.

    `combine(bucket, scope, variable)` gives a bucket's product as a table over `scope`, with
    `variable` summed out. It is `sum_product`, or `log_sum_product` for tables of logarithms.
    """
    last = len(plan.order)
    turn = dict(zip(plan.order, range(last), strict=True)) | dict.fromkeys(keep, last)
    turn_of = turn.__getitem__
    buckets: list[list[tuple[Scope, T]]] = [[] for _ in range(last + 1)]
    for table in tables:
        buckets[min(map(turn_of, table[0])) if table[0] else last].append(table)
    steps = (
        track(plan.order.items(), "variables", last) if plan.cells > 10**7 else plan.order.items()
    )
    for (variable, rest), bucket in zip(steps, buckets, strict=False):
        message = combine(bucket, rest, variable)
        buckets[min(map(turn_of, rest)) if rest else last].append(message)
        bucket.clear()
    return combine(buckets[last], keep, None)[1]


def sum_product(bucket: list[Table], scope: Scope, variable: int | None) -> Table:
    """Fast, but a long product of small numbers underflows."""
    if len(bucket) == 2 and variable is not None:
        # Most buckets are a vector and a table, and matmul is far cheaper to call than einsum.
        (single, vector), (own, values) = bucket if len(bucket[0][0]) == 1 else bucket[::-1]
        if len(single) == 1:
            axes = list(own)
            axis = own.index(variable)
            axes[axis] = own[-1]
            return tuple(axes[:-1]), values.swapaxes(axis, -1) @ vector
    label = (*scope, variable).index
    while len(bucket) > 3 or (len(bucket) == 3 and len(scope) > 3):
        bucket = _paired_off(bucket)
    operands: list[Any] = []
    for own, values in bucket:
        operands += values, tuple(map(label, own))
    return scope, np.einsum(*operands, tuple(range(len(scope)))) if bucket else np.ones(())


def _paired_off(bucket: list[Table]) -> list[Table]:
    """Multiply the smallest tables in pairs, since einsum is slow on many large operands."""
    bucket = sorted(bucket, key=lambda table: table[1].size)
    pairs = max(1, len(bucket) // 4)
    merged = []
    for k in range(0, 2 * pairs, 2):
        scope = tuple(dict.fromkeys(bucket[k + 1][0] + bucket[k][0]))
        merged.append(sum_product(bucket[k : k + 2], scope, None))
    return merged + bucket[2 * pairs :]


def log_product(bucket: list[Table], scope: Sequence[int]) -> Array:
    """A new array over `scope`, the sum of these tables of logarithms."""
    total = np.zeros([1] * len(scope))
    for own, values in sorted(bucket, key=lambda table: table[1].size):
        total = np.add(total, spread(own, values, scope), order="C")
    return np.asarray(total)


def log_sum_product(bucket: list[Table], scope: Scope, variable: int | None) -> Table:
    """Slower, and safe from underflow and overflow."""
    if variable is None:
        return scope, log_product(bucket, scope)
    return scope, log_sum(log_product(bucket, (variable, *scope)))


def log_sum(logs: Array) -> Array:
    """log Σ exp over the first axis. It leaves the exponentials, each sum scaled, in `logs`."""
    peak = np.maximum(logs.max(axis=0), -1e300)  # finite, even where every term is log 0
    logs -= peak
    np.exp(logs, out=logs)
    total: Array = logarithm(logs.sum(axis=0)) + peak
    return total
