"""Independence by exact arithmetic on random Gaussian parameters, with no search for trails.

Floats can't do this: along a chain of 60 nodes a true dependence falls below rounding error.
Modulo a large prime nothing shrinks. A nonzero result proves dependence, and a zero is wrong
only if the parameters hit a root of a polynomial, whose degree is tiny beside the prime.
"""

import heapq
from collections.abc import Iterator
from random import Random

from indep.core.graph import Graph
from indep.core.progress import track
from indep.errors import TooLargeError
from indep.kernel import HEAD, TAIL

PRIME = 2**61 - 1
MAX_PRODUCTS = 100_000_000  # about half a minute

Matrix = dict[int, dict[int, int]]  # sparse and symmetric


def partial_covariance(
    graph: Graph, x: list[int], y: list[int], given: list[int], seed: int
) -> int:
    """Cov(a·X, b·Y | given) modulo `PRIME`, up to its sign, for random a, b and parameters.

    It is zero just when X ⊥ Y | given holds for all parameters. Mixing each side into one
    variable makes sets cost no more than single nodes.
    """
    random = Random(seed)
    mixes = [{node: random.randrange(1, PRIME) for node in side} for side in (x, y)]
    if graph.kind == "undirected":
        matrix = _precision(graph, mixes, set(given), random)
    else:
        matrix = _covariance(graph, [*mixes, *({node: 1} for node in given)], random)
    for _ in track(_eliminate(matrix), "variables", len(matrix) - 2):
        pass
    return matrix[0].get(1, 0)


def _covariance(graph: Graph, mixes: list[dict[int, int]], random: Random) -> Matrix:
    """The covariances of these sums of nodes in a random linear model, one sweep for each."""
    wiring = graph._wiring
    _within_limit(len(mixes) * (wiring.size + 2 * wiring.edge_count) + len(mixes) ** 3 // 3)
    arrows = [
        (parent, node, random.randrange(1, PRIME))
        for node in wiring.topological()
        for parent in wiring.linked(node, HEAD, TAIL)
    ]
    noise = [(node, node, random.randrange(1, PRIME)) for node in range(wiring.size)]
    for u in range(wiring.size):
        for v in wiring.linked(u, HEAD, HEAD):
            if u < v:
                shared = random.randrange(1, PRIME)
                noise += [(u, v, shared), (v, u, shared)]
    matrix = {}
    for row, mix in enumerate(track(mixes, "variables", len(mixes))):
        loading = [mix.get(node, 0) for node in range(wiring.size)]  # on each node's noise
        for parent, node, weight in reversed(arrows):
            loading[parent] = (loading[parent] + weight * loading[node]) % PRIME
        covariance = [0] * wiring.size
        for u, v, variance in noise:
            covariance[u] = (covariance[u] + variance * loading[v]) % PRIME
        for parent, node, weight in arrows:
            covariance[node] = (covariance[node] + weight * covariance[parent]) % PRIME
        totals = (
            sum(covariance[k] * share for k, share in other.items()) % PRIME for other in mixes
        )
        matrix[row] = {column: total for column, total in enumerate(totals) if total}
    return matrix


def _precision(
    graph: Graph, mixes: list[dict[int, int]], given: set[int], random: Random
) -> Matrix:
    """A random precision matrix, without the given rows, and bordered by the two mixes."""
    matrix: Matrix = {0: {}, 1: {}}
    for node in range(len(graph.nodes)):
        if node not in given:
            matrix[node + 2] = {node + 2: random.randrange(1, PRIME)}
            for other in graph._wiring.linked(node, TAIL, TAIL):
                if other < node and other not in given:
                    matrix[node + 2][other + 2] = random.randrange(1, PRIME)
                    matrix[other + 2][node + 2] = matrix[node + 2][other + 2]
    for row, mix in enumerate(mixes):
        for node, share in mix.items():
            matrix[row][node + 2] = matrix[node + 2][row] = share
    # A dry run on the pattern alone finds the cost, so that a hopeless job is refused early.
    pattern = {row: set(entries) for row, entries in matrix.items()}
    products = 0
    for pivot in _fewest_first(pattern):
        others = pattern.pop(pivot) - {pivot}
        _within_limit(products := products + len(others) ** 2)
        for row in others:
            pattern[row] |= others
            pattern[row].remove(pivot)
    return matrix


def _within_limit(products: int) -> None:
    if products > MAX_PRODUCTS:
        raise TooLargeError(f"confirming this takes over the limit of {MAX_PRODUCTS:,} products")


def _fewest_first(rows: Matrix | dict[int, set[int]]) -> Iterator[int]:
    """All rows but 0 and 1, the sparsest next. The caller removes each, and may fill others."""
    heap = sorted((len(entries), row) for row, entries in rows.items() if row > 1)
    while heap:
        length, row = heapq.heappop(heap)
        if row in rows and length == len(rows[row]):
            touched = [other for other in rows[row] if other > 1 and other != row]
            yield row
            for other in touched:
                heapq.heappush(heap, (len(rows[other]), other))


def _eliminate(matrix: Matrix) -> Iterator[int]:
    """Reduce the matrix to its Schur complement on rows 0 and 1, yielding after each pivot."""
    for pivot in _fewest_first(matrix):
        entries = matrix.pop(pivot)
        inverse = pow(entries.pop(pivot), -1, PRIME)
        for row, value in entries.items():
            target, factor = matrix[row], value * inverse % PRIME
            del target[pivot]
            for column, other in entries.items():
                target[column] = (target.get(column, 0) - factor * other) % PRIME
        yield pivot
