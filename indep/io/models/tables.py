"""From a file's `Network` to a model: here its numbers are read and checked."""

from math import inf, prod

import numpy as np

from indep import limits
from indep.core import words
from indep.core.progress import track
from indep.errors import IndepError
from indep.io.faults import fault
from indep.io.models.network import Network, Table, expect
from indep.models import BayesNet, Factor, MarkovNet
from indep.models.bayes_net import ROUNDING, uneven_rows
from indep.models.variables import Array, States, checked_states

NOISE = 1e-4  # what single precision or six digits can leave in the sum of a long row


def model(network: Network) -> BayesNet | MarkovNet:
    network.check()
    if not network.states:
        raise IndepError("it declares no variable")
    for node, kind in network.special.items():
        cause = f"is no discrete chance node ({kind}), so only the graph of this file can be read"
        raise fault(network.lines[node], f"{words.name(node)} {cause}")
    states = checked_states(network.states)
    if network.directed:
        tables = _in_order(network)
        factors = _factors(network, tables, states)
        _check_sums(tables, factors)
        return BayesNet.from_factors(factors, attributes=network.attributes)
    factors = _factors(network, network.tables, states)
    covered = {node for table in network.tables for node in table.scope}
    factors += [Factor({n: s}, np.ones(len(s))) for n, s in states.items() if n not in covered]
    return MarkovNet(factors, attributes=network.attributes)


def _in_order(network: Network) -> list[Table]:
    """One table for each node, in the order of declaration."""
    tables = {table.scope[-1]: table for table in network.tables}
    for node, line in network.lines.items():
        if node not in tables:
            raise fault(line, f"{words.name(node)} has no table")
    return [tables[node] for node in network.states]


def _factors(network: Network, tables: list[Table], states: States) -> list[Factor]:
    """The tables are parts of one array, because a network has many and numpy is slow to start."""
    shapes = [[len(states[node]) for node in table.scope] for table in tables]
    for table in tables:
        if len(table.scope) > limits.TABLE_VARIABLES.most:
            raise limits.TABLE_VARIABLES.error(_culprit(table))
    sizes = list(map(prod, shapes))
    if sum(sizes) > limits.MODEL_CELLS.most:
        raise limits.MODEL_CELLS.error(_culprit(tables[sizes.index(max(sizes))]))
    numbers, start, factors = np.empty(sum(sizes)), 0, []
    for table, shape, size in track(zip(tables, shapes, sizes, strict=True), "tables", len(sizes)):
        own: States = {node: states[node] for node in table.scope}
        values = numbers[start : start + size]
        try:
            values[:] = expect(table.numbers([network.states[node] for node in table.scope]), size)
        except IndepError as error:
            raise fault(table.line, f"in {_title(table)}, {error}") from None
        factors.append(Factor.trusted(own, values.reshape(shape)))
        start += size
    if start and not 0 <= numbers.min() <= numbers.max() < inf:
        for table, factor in zip(tables, factors, strict=True):
            for bad in factor.values[~np.isfinite(factor.values) | (factor.values < 0)]:
                raise fault(table.line, f"{_title(table)} holds {bad:g}")
    return factors


def _title(table: Table) -> str:
    return f"the table of {words.names(table.scope[-1:]) or 'no variable'}"


def _culprit(table: Table) -> str:
    return f"see {_title(table)}, on line {table.line}"


def _check_sums(tables: list[Table], factors: list[Factor]) -> None:
    for k, given, row in uneven_rows(factors, NOISE):
        try:
            check_row(row)
        except IndepError as error:
            place = _title(tables[k]) + (f" for {given}" if given else "")
            raise fault(tables[k].line, f"in {place}, {error}") from None


def check_row(row: Array) -> None:
    """A row sums to 1, as nearly as the digits of its most precise number allow."""
    if not (row.min() >= 0 and row.max() < 2):
        raise IndepError(f"{row.min() if row.min() < 0 else row.max():g} is no probability")
    digits = max(len(f"{number:.9e}".partition("e")[0].rstrip("0")) - 1 for number in row)
    rounding = min(len(row) * 0.5 * 10.0**-digits, ROUNDING)
    if abs(row.sum() - 1) > max(rounding, NOISE) + 1e-12:
        raise IndepError(f"a row sums to {row.sum():.6g}, not 1")
