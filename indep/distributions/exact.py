"""Independence by exact arithmetic on random Gaussian parameters, with no search for trails.

Floats can't do this: along a chain of 60 nodes a true dependence falls below rounding error.
Modulo a large prime nothing shrinks. A nonzero result proves dependence, and a zero is wrong
only if the parameters hit a root of a polynomial, whose degree is tiny beside the prime.

A deterministic node has no noise, unless it is given. A linear function can be solved for its
parent, which functions in general cannot, and the noise stands for what the function leaves out.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from typing import TypeAlias

from indep import limits
from indep.core.claim import Claim
from indep.core.graph import Graph
from indep.core.progress import track
from indep.kernel import HEAD, TAIL, Wiring

PRIME = 2**61 - 1
QUICK = 100_000  # products, which are done before a cheaper way could be looked for

Row: TypeAlias = dict[int, int]
Matrix: TypeAlias = dict[int, Row]  # sparse and symmetric
X, Y = -1, -2  # the rows that are left when all others are eliminated


def partial_covariance(graph: Graph, claim: Claim, seed: int) -> int:
    """Cov(a·X, b·Y | given) modulo `PRIME`, up to its sign, for random a, b and parameters.

    It is zero just when X ⊥ Y | given holds for all parameters. Mixing each side into one
    variable makes sets cost no more than single nodes.
    """
    wiring, random = graph._wiring, Random(seed)
    x, y, given = (wiring.numbers(list(part)) for part in claim.parts)
    fixed = set(wiring.numbers(list(graph.fixed)))
    held = {*given, *fixed, *wiring.numbers(list(graph.selected))}
    noiseless = set(wiring.numbers(list(graph.deterministic))) - held
    mixes = {X: _random_row(x, random), Y: _random_row(y, random)}
    constants = {
        v for v in fixed if not wiring.linked(v, HEAD, TAIL) + wiring.linked(v, HEAD, HEAD)
    }
    sums = mixes | {node: {node: 1} for node in sorted(held - constants)}
    most = limits.CONFIRM_PRODUCTS.most
    sweeps = len(sums) * (wiring.size + 2 * wiring.edge_count) + len(sums) ** 3 // 3
    if "--" in graph._marks or len(wiring.topological()) < wiring.size:
        sweeps = most + 1
    matrix = None
    if sweeps > min(QUICK, most):
        matrix = _precision(wiring, mixes, held, noiseless, random, min(sweeps, most))
    if matrix is None:
        limits.CONFIRM_PRODUCTS.check(sweeps)
        matrix = _covariance(wiring, sums, noiseless | constants, random)
    for pivot in track(_fewest_first(matrix), "variables", len(matrix) - 2):
        entries = matrix.pop(pivot)
        inverse = pow(entries.pop(pivot), -1, PRIME)
        for row, value in entries.items():
            del matrix[row][pivot]
            _add(matrix[row], -value * inverse % PRIME, entries)
    return matrix[X].get(Y, 0)


def _random_row(columns: list[int], random: Random) -> Row:
    return {column: random.randrange(1, PRIME) for column in columns}


def _add(target: Row, multiple: int, row: Row) -> None:
    for column, value in row.items():
        target[column] = (target.get(column, 0) + multiple * value) % PRIME


def _pairs(wiring: Wiring, mark: int) -> Iterator[tuple[int, int]]:
    """The edges that have this mark at both ends."""
    return ((u, v) for u in range(wiring.size) for v in wiring.linked(u, mark, mark) if u < v)


def _covariance(wiring: Wiring, sums: Matrix, noiseless: set[int], random: Random) -> Matrix:
    """The covariances of these sums of nodes in a random linear model, one sweep for each."""
    arrows = [
        (parent, node, random.randrange(1, PRIME))
        for node in wiring.topological()
        for parent in wiring.linked(node, HEAD, TAIL)
    ]
    noise = [(v, v, random.randrange(1, PRIME)) for v in range(wiring.size) if v not in noiseless]
    for pair in _pairs(wiring, HEAD):
        cause = _random_row(list(pair), random)
        noise += [(u, v, cause[u] * cause[v] % PRIME) for u in pair for v in pair]
    matrix = {}
    for row, terms in track(sums.items(), "variables", len(sums)):
        loading = [terms.get(node, 0) for node in range(wiring.size)]  # on each node's noise
        for parent, node, weight in reversed(arrows):
            loading[parent] = (loading[parent] + weight * loading[node]) % PRIME
        covariance = [0] * wiring.size
        for u, v, variance in noise:
            covariance[u] = (covariance[u] + variance * loading[v]) % PRIME
        for parent, node, weight in arrows:
            covariance[node] = (covariance[node] + weight * covariance[parent]) % PRIME
        totals = (
            (column, sum(covariance[k] * share for k, share in other.items()) % PRIME)
            for column, other in sums.items()
        )
        matrix[row] = {column: total for column, total in totals if total}
    return matrix


def _precision(
    wiring: Wiring, mixes: Matrix, held: set[int], noiseless: set[int], random: Random, budget: int
) -> Matrix | None:
    """The precision matrix of the nodes that are not `held`, bordered by the two mixes.

    It is Σ e eᵀ over the noises e, each written in terms of the nodes, plus a term for each `--`.
    That holds with cycles too. None if eliminating it would take more products than `budget`.
    """
    noises = {v: [v, *wiring.linked(v, HEAD, TAIL)] for v in range(wiring.size)}
    for hidden, pair in enumerate(_pairs(wiring, HEAD), wiring.size):
        noises[hidden] = [hidden]
        for node in pair:
            noises[node].append(hidden)
    rows = {
        v: _random_row([u for u in terms if u not in held], random) for v, terms in noises.items()
    }
    rows |= {row: {v: c for v, c in mix.items() if v not in held} for row, mix in mixes.items()}
    _substitute(rows, noiseless)
    border = {row: rows.pop(row) for row in mixes}
    if (budget := budget - sum(len(row) ** 2 for row in rows.values())) < 0:
        return None
    matrix: Matrix = defaultdict(dict, border)
    for noise in rows.values():
        for node, share in noise.items():
            _add(matrix[node], share, noise)
    for u, v in _pairs(wiring, TAIL):
        if u not in held and v not in held:
            matrix[u][v] = matrix[v][u] = random.randrange(1, PRIME)
    for row, mix in border.items():
        for node, share in mix.items():
            matrix[node][row] = share
    return dict(matrix) if _affordable(matrix, budget) else None


def _substitute(rows: Matrix, noiseless: set[int]) -> None:
    """Solve each equation without noise for its own node, and put that into the other rows."""
    users = defaultdict(set)
    for key, row in rows.items():
        for node in row.keys() & noiseless:
            users[node].add(key)
    for node in sorted(noiseless):
        equation = rows.pop(node)
        inverse = pow(equation.pop(node), -1, PRIME)
        for key in filter(rows.__contains__, users.pop(node)):
            _add(rows[key], -rows[key].pop(node) * inverse % PRIME, equation)
            for other in equation.keys() & noiseless:
                users[other].add(key)


def _affordable(matrix: Matrix, budget: int) -> bool:
    """A dry run on the pattern alone finds the cost, so that a hopeless job is refused early."""
    pattern = {row: set(entries) for row, entries in matrix.items()}
    for pivot in _fewest_first(pattern):
        others = pattern.pop(pivot) - {pivot}
        if (budget := budget - len(others) ** 2) < 0:
            return False
        for row in others:
            pattern[row] |= others
            pattern[row].remove(pivot)
    return True


def _fewest_first(rows: Matrix | dict[int, set[int]]) -> Iterator[int]:
    """All rows but X and Y, the sparsest next. The caller removes each, and may fill others."""
    heap = sorted((len(entries), row) for row, entries in rows.items() if row >= 0)
    while heap:
        length, row = heapq.heappop(heap)
        if row in rows and length == len(rows[row]):
            touched = [other for other in rows[row] if other >= 0 and other != row]
            yield row
            for other in touched:
                heapq.heappush(heap, (len(rows[other]), other))
