"""The few edges that would explain a graph's failures.

An edge explains a contradicted claim if the graph with that edge no longer implies it. An edge
that is truly missing explains all that it causes, and its own pair shows the strongest dependence,
as a dependence only weakens along a trail.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from indep.core import arrows, words
from indep.core.claim import Claim
from indep.core.graph import Edge, Graph, Node
from indep.data.verdicts import DataVerdict

MAX_SUGGESTIONS = 5
_CANDIDATE_PAIRS = 40
_SCORED_CLAIMS = 2000


@dataclass(frozen=True)
class Explanation:
    """An `edge` to add, and the contradicted `claims` that it explains and earlier edges don't.

    `alternatives` are the other edges between its two nodes that would explain as many.
    """

    edge: Edge
    claims: tuple[Claim, ...]
    alternatives: tuple[Edge, ...]

    def cells(self) -> tuple[str, str]:
        edge, *others = (arrows.edge_statements([e])[0] for e in (self.edge, *self.alternatives))
        text = f"explains {words.count(len(self.claims), 'contradiction')}"
        return edge, text + (f", as would {' or '.join(others)}" if others else "")

    def to_dict(self) -> dict[str, Any]:
        return {
            "edge": list(self.edge),
            "claims": list(map(str, self.claims)),
            "alternatives": list(map(list, self.alternatives)),
        }


def explain(graph: Graph, verdicts: Sequence[DataVerdict]) -> tuple[Explanation, ...]:
    """Choose edges one after another, each to explain the most of what is still unexplained."""
    graph = graph._member
    failed = sorted((v for v in verdicts if v.holds is False), key=lambda v: -v.strength)
    failures = [verdict.claim for verdict in failed]
    sound = [v.claim for v in verdicts if v.holds is not False][:_SCORED_CLAIMS]
    found: list[Explanation] = []
    while failures and len(found) < MAX_SUGGESTIONS:
        best, tied = 0, []
        for (u,), (v,), _ in (claim.parts for claim in failures[:_CANDIDATE_PAIRS]):
            options = [(edge, _with(graph, edge)) for edge in _edges_between(graph, u, v)]
            scores = [len(_released(g, failures[:_SCORED_CLAIMS])) for _, g in options]
            if max(scores) > best:
                best = max(scores)
                tied = [each for each, score in zip(options, scores, strict=True) if score == best]
        # Of the edges for one pair, an arrow that gives up the fewest sound claims.
        tied.sort(key=lambda each: (each[0][1] == "<->", len(_released(each[1], sound))))
        edge, graph = tied[0]
        explained = _released(graph, failures)
        found.append(Explanation(edge, tuple(explained), tuple(other for other, _ in tied[1:])))
        gone = set(explained)
        failures = [claim for claim in failures if claim not in gone]
    return tuple(found)


def _edges_between(graph: Graph, u: Node, v: Node) -> Iterator[Edge]:
    if graph.kind == "undirected":
        yield u, "--", v
        return
    for tail, head in ((u, v), (v, u)):
        if head not in graph.ancestors([tail]):
            yield tail, "->", head
    yield u, "<->", v


def _with(graph: Graph, edge: Edge) -> Graph:
    return graph.with_edges([*graph.edges, edge])


def _released(graph: Graph, claims: Sequence[Claim]) -> list[Claim]:
    """The claims that the graph does not imply."""
    return [claim for claim in claims if not graph._kernel.separated(*map(list, claim.parts))]
