"""The few edges that would explain a graph's failures.

An edge explains a contradicted claim if the graph with that edge no longer implies it. An edge
that is truly missing explains all that it causes, and its own pair shows the strongest dependence,
as a dependence only weakens along a trail.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Edge, Graph, Node
from indep.core.phrases import Phrase, join, name
from indep.data.verdicts import DataVerdict
from indep.errors import IndepError
from indep.structure.separation import separated

MAX_SUGGESTIONS = 5
_CANDIDATE_PAIRS = 40
_SCORED_CLAIMS = 500


@dataclass(frozen=True)
class Explanation:
    """An `edge` to add, and the contradicted `claims` that it explains and earlier edges don't.

    `alternatives` are the other edges between its two nodes that would explain as many.
    """

    edge: Edge
    claims: tuple[Claim, ...]
    alternatives: tuple[Edge, ...]

    def cells(self) -> tuple[Phrase, Phrase]:
        edge, *others = (
            name(u) + f" {mark} " + name(v) for u, mark, v in (self.edge, *self.alternatives)
        )
        said = Phrase(f"explains {words.count(len(self.claims), 'contradiction')}")
        return edge, said + ", as would " + join(" or ", others) if others else said

    def to_dict(self) -> dict[str, Any]:
        return {
            "edge": list(self.edge),
            "claims": list(map(str, self.claims)),
            "alternatives": list(map(list, self.alternatives)),
        }


def explain(graph: Graph, verdicts: Sequence[DataVerdict]) -> tuple[Explanation, ...]:
    """Choose edges one after another, each to explain the most of what is still unexplained.

    A class of graphs is searched through one member. A PAG gets edges with both marks left open.
    """
    open_marks = graph.kind == "pag"
    graph = graph._member if open_marks or graph.partly_directed else graph
    failed = sorted((v for v in verdicts if v.holds is False), key=lambda v: -v.finding.strength)
    failures = [verdict.claim for verdict in failed]
    sound = _spread_over([v.claim for v in verdicts if v.holds is not False])
    found: list[Explanation] = []
    while failures and len(found) < MAX_SUGGESTIONS:
        best, tied, scored = 0, [], _spread_over(failures)
        for (u,), (v,), _ in (claim.parts for claim in failures[:_CANDIDATE_PAIRS]):
            options = list(_with_an_edge(graph, u, v))
            scores = [len(_released(extended, scored)) for _, extended in options]
            if max(scores, default=0) > best:
                best = max(scores)
                tied = [each for each, score in zip(options, scores, strict=True) if score == best]
        if not tied:
            break
        # Of the edges for one pair, an arrow that gives up the fewest sound claims.
        tied.sort(key=lambda each: (each[0][1] != "->", len(_released(each[1], sound))))
        (edge, graph), others = tied[0], tuple(other for other, _ in tied[1:])
        explained = _released(graph, failures)
        if open_marks:
            edge, others = (edge[0], "o-o", edge[2]), ()
        found.append(Explanation(edge, tuple(explained), others))
        gone = set(explained)
        failures = [claim for claim in failures if claim not in gone]
    return tuple(found)


def _spread_over(claims: list[Claim]) -> list[Claim]:
    return claims[:: len(claims) // _SCORED_CLAIMS + 1]


def _with_an_edge(graph: Graph, u: Node, v: Node) -> Iterator[tuple[Edge, Graph]]:
    """Each edge between u and v that leaves the graph one of its kind, with that graph."""
    edges: list[Edge] = [(u, "->", v), (v, "->", u), (u, "<->", v)]
    if graph.kind == "undirected":
        edges = [(u, "--", v)]
    elif graph.kind == "mag" and "--" in graph._marks:
        edges.append((u, "--", v))
    for edge in edges:
        with suppress(IndepError):  # it closes a cycle, or the graph is no longer a MAG
            yield edge, graph.with_edges([*graph.edges, edge], kind=graph._declared)


def _released(graph: Graph, claims: Sequence[Claim]) -> list[Claim]:
    """The claims that the graph does not imply."""
    return [
        claim
        for claim in claims
        for x, y, given in [claim.parts]
        if not separated(graph, list(x), list(y), given=list(given))
    ]
