"""Moralization: marry the parents of each node, then drop the directions.

With `<->` edges the result is the augmented graph, which joins the ends of every path whose
inner nodes are all colliders. Either way, each node is joined to its blanket.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from indep.core import words
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.core.results import Result
from indep.errors import TooLargeError
from indep.kernel import HEAD
from indep.structure.question import Question
from indep.structure.trails import shortest_active_trail
from indep.structure.verdict import GraphVerdict, check_graph

MAX_MORAL_EDGES = 20_000_000
SHOWN = 100
_UNDIRECTED = frozenset({"--"})


def moral_graph(graph: Graph) -> Graph:
    wiring = graph._kernel.moral(MAX_MORAL_EDGES)
    if wiring is None:
        raise TooLargeError(f"the moral graph has more than the limit of {MAX_MORAL_EDGES:,} edges")
    return graph._rewired(wiring, _UNDIRECTED if wiring.edge_count else frozenset())


def ancestral_graph(graph: Graph, nodes: list[Node]) -> Graph:
    """The part of a graph that decides a question about `nodes`: they and their ancestors."""
    if graph.kind == "undirected":
        return graph
    return graph._member.subgraph(list(graph._kernel.lineage(nodes, HEAD)))


def moral_ancestral_graph(g: GraphLike, x: Nodes, y: Nodes, *, given: Nodes = ()) -> Graph:
    """The moral graph of x, y, `given` and their ancestors (Lauritzen and others, 1990).

    `given` separates x from y in it exactly when it does so in `g`.

    >>> print(moral_ancestral_graph("D -> G <- I -> S; G -> L", "D", "S"))
    D; I -- S
    """
    question = Question.of(g, x, y, given)
    return moral_graph(ancestral_graph(question.graph, [*question.x, *question.y, *question.given]))


@dataclass(frozen=True)
class Marriage:
    """An edge that moralizing adds, for the `children` that u and v share.

    Where they share none, `colliders` is a shortest path of colliders between them.
    """

    u: Node
    v: Node
    children: tuple[Node, ...]
    colliders: tuple[Node, ...] = ()

    @property
    def why(self) -> str:
        if not self.children:
            return f"are joined through the colliders {words.names(self.colliders, 8)}"
        return f"share {words.children(self.children)}"


@dataclass(frozen=True, repr=False)
class Moralization(Result):
    """How `graph` becomes `moral`. For a `claim`, only its `ancestral` part is moralized."""

    graph: Graph
    ancestral: Graph
    moral: Graph
    claim: Claim | None = None

    @property
    def added_count(self) -> int:
        pairs = {frozenset(edge[::2]) for edge in self.ancestral.edges}
        return self.moral._wiring.edge_count - len(pairs)

    @cached_property
    def added(self) -> tuple[Marriage, ...]:
        return tuple(self._marriages())

    def _marriages(self) -> Iterator[Marriage]:
        graph = self.ancestral._member
        for u in graph.nodes:
            children = graph.children([u])
            for v in graph.ordered(self.moral.neighbors([u]) - graph.neighbors([u])):
                if graph._wiring.number[v] < graph._wiring.number[u]:
                    continue
                if shared := children & graph.children([v]):
                    yield Marriage(u, v, tuple(graph.ordered(shared)))
                    continue
                others = tuple(graph.ordered(self.moral.neighbors([u]) - {v}))
                trail = shortest_active_trail(Question(graph, (u,), (v,), others))
                yield Marriage(u, v, (), trail.nodes[1:-1] if trail else ())

    def lost(self) -> Iterator[Claim]:
        """For each added edge, an independence that the moral graph no longer shows."""
        kernel = self.ancestral._kernel
        for marriage in self._marriages():
            given = kernel.separator([marriage.u], [marriage.v], [], [])
            if given is not None:
                yield Claim.trusted(((marriage.u,), (marriage.v,), tuple(given)))

    @property
    def dropped(self) -> tuple[Node, ...]:
        """The nodes that are not ancestors of the claim's."""
        return tuple(node for node in self.graph.nodes if node not in self.ancestral)

    @property
    def verdict(self) -> GraphVerdict | None:
        """The claim, put to the moral graph."""
        return check_graph(self.moral, self.claim) if self.claim else None

    def __str__(self) -> str:
        lines = []
        if self.claim:
            dropped = words.names(self.dropped, 12) or "none"
            lines.append(f"Nodes dropped as not ancestors of {self.claim.text(12)}: {dropped}.")
        count = self.added_count
        edges = words.count(self.moral._wiring.edge_count, "edge")
        title = "augmented" if self.graph.kind == "admg" else "moral"
        lines.append(
            f"The {title} graph has {edges}, {count or 'none'} of them new{'.:'[count > 0]}"
        )
        lines += words.columns(
            (f"{words.name(m.u)} — {words.name(m.v)}", m.why)
            for m in islice(self._marriages(), SHOWN)
        )
        if count > SHOWN:
            lines.append(f"  … and {count - SHOWN:,} more")
        if (verdict := self.verdict) is not None:
            lines.append(f"In it, {verdict}")
        elif lost := list(islice(self.lost(), 3)):
            lines += ["It loses independences such as:", *(f"  {claim.text(12)}" for claim in lost)]
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        facts = {
            "graph": self.moral.to_dict(),
            "added": [{"edge": [m.u, "--", m.v], "children": list(m.children)} for m in self.added],
        }
        if (verdict := self.verdict) is None:
            return facts
        return {**verdict.to_dict(), **facts, "dropped": list(self.dropped)}


def explain_moralization(g: GraphLike, claim: ClaimLike | None = None) -> Moralization:
    """The moral graph, with the child behind each added edge. For a claim, its ancestral part.

    >>> print(explain_moralization("D -> G <- I -> S; G -> L"))
    The moral graph has 5 edges, 1 of them new:
      D — I  share the child G
    It loses independences such as:
      D ⊥ I
    """
    graph = as_graph(g)
    if claim is None:
        return Moralization(graph, graph, moral_graph(graph))
    claim = as_claim(claim).on(graph)
    ancestral = ancestral_graph(graph, list(claim.variables))
    return Moralization(graph, ancestral, moral_graph(ancestral), claim)
