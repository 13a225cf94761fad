"""I-maps: is every separation of one graph also a separation of another?

Separation in any graph is a compositional graphoid, so a short list of g's statements implies
all the rest. The global property between graphs is therefore decided in polynomial time.
"""

from collections.abc import Iterator
from itertools import combinations

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph
from indep.core.progress import track
from indep.core.results import Report
from indep.errors import IndepError, TooLargeError
from indep.kernel import HEAD
from indep.structure.statements import has_hidden, independences
from indep.structure.verdict import check_graph

# A local list has n claims of up to n nodes; a minimal one n² short claims; a pairwise one n² long.
MAX_NODES = {"local": 10_000, "minimal": 1_200, "pairwise": 400}
MAX_CONDITIONED = 100_000_000  # nodes given, over all the pairs of a graph with hidden variables


def _within_limit(graph: Graph, property: str) -> None:
    if len(graph.observed) > (most := MAX_NODES[property]):
        raise TooLargeError(f"this comparison of graphs takes at most {most:,} observed nodes")


def basis(graph: Graph) -> tuple[Iterator[Claim], str]:
    """Claims that imply all of the graph's in any other graph, and words for which they are."""
    _within_limit(graph, "minimal" if has_hidden(graph) else "local")
    if not has_hidden(graph):
        return independences(graph, "local"), "the local statements"
    return _ancestral_pairs(graph), "each separable pair given its observed ancestors"


def _ancestral_pairs(graph: Graph) -> Iterator[Claim]:
    """The pairwise property of the maximal ancestral graph (Sadeghi and Lauritzen, 2014)."""
    kernel, names = graph._kernel, graph.nodes
    observed = frozenset(kernel.numbers(list(graph.observed)))
    above = {
        node: observed.intersection(kernel.numbers(list(kernel.lineage([names[node]], HEAD))))
        if kernel.directed
        else observed
        for node in sorted(observed)
    }
    if len(above) * sum(map(len, above.values())) > MAX_CONDITIONED:
        raise TooLargeError(
            f"with hidden variables, this comparison would condition on over the limit of "
            f"{MAX_CONDITIONED:,} nodes in all"
        )
    for u, v in combinations(above, 2):
        given = [names[node] for node in sorted((above[u] | above[v]) - {u, v})]
        if kernel.separated([names[u]], [names[v]], given):
            yield Claim.trusted(((names[u],), (names[v],), tuple(given)))


def check_markov_graph(graph: Graph, source: Graph, property: str) -> Report:
    if missing := [node for node in graph.observed if node not in source]:
        raise IndepError(f"the second graph lacks the nodes {words.literals(missing)}")
    claims: Iterator[Claim] = independences(graph, property)
    note = "Each claim comes from the first graph, and its verdict from the second."
    if property == "global":
        claims, which = basis(graph)
        note += f"\nBetween graphs it is enough to check {which}."
    else:
        _within_limit(graph, property)
    verdicts = tuple(check_graph(source, claim) for claim in track(claims, "claims"))
    return Report(verdicts, f"The {property} Markov property", note)
