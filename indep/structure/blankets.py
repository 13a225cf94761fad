"""Markov blankets: the smallest set of observed nodes that shields x from all the others."""

from dataclasses import dataclass
from typing import Any, Literal

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.core.results import Result
from indep.structure.question import Question
from indep.structure.trails import Trail, shortest_active_trail

Role = Literal["parent", "child", "neighbour", "confounded", "co-parent", "linked"]


@dataclass(frozen=True)
class Member:
    """A node of a blanket. A co-parent has the `children` that it shares with x.

    A `confounded` node is joined to x by `<->`. A `linked` one is reached only through latent
    nodes or `<->` edges, by its `trail`.
    """

    node: Node
    role: Role
    children: tuple[Node, ...] = ()
    trail: Trail | None = None

    def __str__(self) -> str:
        if self.trail:
            return f"linked by {self.trail.path()}"
        if not self.children:
            return self.role
        return f"{self.role}, shares {words.children(self.children)}"


@dataclass(frozen=True, repr=False)
class Blanket(Result):
    """The blanket of x, with the role of each member."""

    graph: Graph
    x: tuple[Node, ...]
    members: tuple[Member, ...]

    @property
    def nodes(self) -> frozenset[Node]:
        return frozenset(self.roles)

    @property
    def roles(self) -> dict[Node, Role]:
        return {member.node: member.role for member in self.members}

    @property
    def claim(self) -> Claim | None:
        """x ⊥ the rest | the blanket, or None if no other node is left."""
        inside = self.nodes.union(self.x)
        rest = tuple(node for node in self.graph.observed if node not in inside)
        return Claim.trusted((self.x, rest, tuple(self.roles))) if rest and self.x else None

    def __str__(self) -> str:
        title = f"The Markov blanket of {words.names(self.x, 12) or '{}'}"
        title += " among the observed nodes" * bool(self.graph.latent)
        rows = [(words.name(member.node), str(member)) for member in self.members]
        claim = self.claim
        return "\n".join(
            [
                f"{title} has {words.count(len(rows), 'node')}:" if rows else f"{title} is empty.",
                *words.columns(rows),
                *[f"So {claim.text(12)}" if claim else "No node is outside it."] * bool(self.x),
            ]
        )

    def to_dict(self) -> dict[str, Any]:
        members = [{"node": m.node, "role": m.role, "reason": str(m)} for m in self.members]
        return {"x": list(self.x), "blanket": list(self.roles), "members": members}


def markov_blanket(g: GraphLike, x: Nodes) -> frozenset[Node]:
    """The blanket of x: in a DAG, its parents, its children and their other parents.

    With latent nodes it is the blanket among the observed ones. The cost is that of its edges.

    >>> sorted(markov_blanket("D -> G <- I -> S; G -> L", "I"))
    ['D', 'G', 'S']
    """
    graph = g if type(g) is Graph else as_graph(g)
    return graph._kernel.blanket(x, graph.latent)


def explain_blanket(g: GraphLike, x: Nodes) -> Blanket:
    """The blanket of x, with the role of each member.

    >>> print(explain_blanket("D -> G <- I -> S; G -> L", "I"))
    The Markov blanket of I has 3 nodes:
      D  co-parent, shares the child G
      G  child
      S  child
    So I ⊥ L | D, G, S
    """
    graph = as_graph(g)
    xs = graph.ordered(x)
    blanket = graph.ordered(markov_blanket(graph, xs))
    children = graph.children(xs) - graph.latent
    adjacent: dict[Role, frozenset[Node]] = {
        "parent": graph.parents(xs),
        "child": children,
        "confounded": graph.spouses(xs),
        "neighbour": graph.neighbors(xs),
    }

    def member(node: Node) -> Member:
        for role, nodes in adjacent.items():
            if node in nodes:
                return Member(node, role)
        if shared := graph.children([node]) & children:
            return Member(node, "co-parent", tuple(graph.ordered(shared)))
        others = tuple(other for other in blanket if other != node)
        trail = shortest_active_trail(Question(graph, tuple(xs), (node,), others))
        return Member(node, "linked", trail=trail)

    return Blanket(graph, tuple(xs), tuple(map(member, blanket)))
