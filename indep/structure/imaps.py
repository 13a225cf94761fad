"""I-maps: is every separation of one graph also a separation of another?

Separation in any graph is a compositional graphoid, so a short list of g's statements implies
all the rest. The global property between graphs is therefore decided in polynomial time.
"""

from collections.abc import Iterator

from indep import limits
from indep.core import kinds, words
from indep.core.claim import Claim, Parts
from indep.core.graph import Graph, Node
from indep.core.progress import track
from indep.core.results import Report
from indep.errors import IndepError
from indep.kernel import TAIL
from indep.structure.ancestral import has_mag, mag_marks
from indep.structure.equivalence import equivalent, every_separation
from indep.structure.separation import reachable
from indep.structure.statements import has_hidden, independences
from indep.structure.verdict import GraphVerdict, check_graph

_LOCAL = "the local statements"


def basis(graph: Graph) -> tuple[Iterator[Claim], str]:
    """Claims that imply all of the graph's in any other graph, and words for which they are."""
    if not has_mag(graph):
        return every_separation(graph), "every separation of two nodes"
    if not has_hidden(graph):
        return iter(independences(graph, "local")), _LOCAL
    limits.PAIR_CLAIM_NODES.check(len(graph.observed))
    return _ancestral_claims(graph), "the separable pairs given their observed ancestors"


def _ancestral_claims(graph: Graph) -> Iterator[Claim]:
    """The pairwise property of the maximal ancestral graph (Sadeghi and Lauritzen, 2014).

    A node's pairs are one claim where composition or intersection makes that say no more.
    """
    marks, names = mag_marks(graph), graph.observed
    tails = [{u for u in near if marks.at[u][v] == TAIL} for v, near in enumerate(marks.adjacent)]
    anterior = []
    for node in range(len(names)):
        found, fresh = {node}, {node}
        while fresh := {u for v in fresh for u in tails[v]} - found:
            found |= fresh
        anterior.append(found)
    limits.CONDITIONED_NODES.check(len(names) * sum(map(len, anterior)))

    def claim(v: int, others: list[int], around: set[int]) -> Claim:
        given = sorted(around.difference(others, [v]))
        x, y, z = (tuple([names[k] for k in part]) for part in (others, [v], given))
        return Claim.trusted((x, y, z))

    for v, own in enumerate(anterior):
        if above := sorted(own - marks.adjacent[v] - {v}):
            yield claim(v, above, own)
        beside: dict[frozenset[int], list[int]] = {}  # by the ancestors that they add
        for u in range(v):
            if u not in own and u not in marks.adjacent[v] and v not in anterior[u]:
                beside.setdefault(frozenset(anterior[u] - own - {u}), []).append(u)
        for added, others in beside.items():
            yield claim(v, others, own | added)


class _LocalClaim(Claim):
    """A node's local statement, spelled out only when asked: together they name n² nodes."""

    __slots__ = ("graph", "node", "shield")

    def __init__(self, graph: Graph, node: Node, shield: list[Node]):
        self.graph, self.node, self.shield = graph, node, shield
        self._negated, self._from_text, self._place = False, False, ""

    @property
    def _parts(self) -> Parts:  # type: ignore[override]
        near = {self.node, *self.shield, *self.graph.descendants([self.node])}
        others = tuple([node for node in self.graph.nodes if node not in near])
        return (self.node,), others, tuple(self.shield)


class _LocalStatements:
    """The local statements of a graph with nothing hidden, put to a source without listing them."""

    def __init__(self, graph: Graph):
        graph = graph._member
        if graph.nodes != graph.observed:  # constants, which tie no nodes together
            graph = graph.subgraph(list(graph.observed))
        self.graph = graph
        self.directed = graph.kind != "undirected"
        shield = graph.parents if self.directed else graph.neighbors
        self.shields = {node: shield([node]) for node in graph.nodes}
        self.place = {node: k for k, node in enumerate(graph.topological_order())}
        # A node states nothing if all earlier ones are its parents, and all later ones descendants.
        self.claims = [
            _LocalClaim(graph, node, graph.ordered(near))
            for node, near in self.shields.items()
            if len(near) < (self.place[node] if self.directed else len(graph.nodes) - 1)
            or (self.directed and self._has_later_nondescendant(node))
        ]

    def _has_later_nondescendant(self, node: Node) -> bool:
        descendants = len(self.graph.descendants([node]))
        return self.place[node] + descendants < len(self.place) - 1

    def verdicts(self, source: Graph) -> Iterator[GraphVerdict]:
        doubtful = self._doubtful(source)
        broken = {node for node in doubtful if self._has_edge_back(node, source)}
        if self.directed:
            limits.LOCAL_SEARCHES.check(len(doubtful - broken) * len(source.nodes))
        for claim in track(self.claims, "claims", len(self.claims)):
            holds = claim.node not in doubtful or (
                claim.node not in broken and self._search(claim, source)
            )
            yield GraphVerdict(holds, claim, source)

    def _doubtful(self, source: Graph) -> set[Node]:
        """The nodes whose statements may not follow from the source's own local statements."""
        graph, everyone = self.graph, set(self.graph.nodes)
        plain = has_mag(source) and not has_hidden(source)
        if not (self.directed and plain and set(source.nodes) == set(source.observed) == everyone):
            return everyone
        edges = source._member.edges
        foreign = [(u, v) for u, mark, v in edges if mark != "->" or u not in self.shields[v]]
        if not foreign or equivalent(graph, source):
            return set()
        if source.kind == "undirected" or len(foreign) ** 2 > len(everyone):
            return everyone
        doubtful = {v for _, v in foreign}  # each has a new parent, and is a new descendant
        for u, v in foreign:
            doubtful |= (graph.ancestors([u]) | {u}) - graph.ancestors([v])
        return doubtful

    def _has_edge_back(self, node: Node, source: Graph) -> bool:
        """Whether the source joins it to an earlier node but its parents, which needs no search."""
        if source._has_roles:
            return False
        place = self.place[node] if self.directed else len(self.place)
        others = source.neighbors([node]) - self.shields[node]
        return any(other in self.place and self.place[other] < place for other in others)

    def _search(self, claim: _LocalClaim, source: Graph) -> bool:
        reached = reachable(source, [claim.node], given=claim.shield)
        return self.place.keys().isdisjoint(reached - self.graph.descendants([claim.node]))


def check_markov_graph(graph: Graph, source: Graph, property: str) -> Report:
    for each in (graph, source):
        kinds.require(each, "equivalent", "check_markov between graphs")
    if missing := [node for node in graph.observed if node not in source]:
        raise IndepError(f"the second graph lacks the nodes {words.literals(missing)}")
    claims = iter(independences(graph, property))
    note = "Each claim comes from the first graph, and its verdict from the second."
    plain = has_mag(graph) and not has_hidden(graph)
    local = plain and property == "local"
    if property == "global":
        # With deterministic nodes, intersection fails. Only a DAG's local statements do without it.
        if source.deterministic and not (plain and graph.kind != "undirected"):
            claims, which = every_separation(graph), "every separation of two nodes"
        else:
            local = plain
            claims, which = (claims, _LOCAL) if local else basis(graph)
        note += f"\nBetween graphs it is enough to check {which}."
    elif not local:
        limit = limits.PAIRWISE_NODES if property == "pairwise" else limits.PAIR_CLAIM_NODES
        limit.check(len(graph.observed))
    verdicts = (
        _LocalStatements(graph).verdicts(source)
        if local
        else (check_graph(source, claim) for claim in track(claims, "claims"))
    )
    return Report(tuple(verdicts), f"The {property} Markov property", note)
