"""A question put to a graph, checked once and shared by the parts of its answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.errors import OverlapError
from indep.kernel import HEAD


@dataclass(frozen=True)
class Question:
    """How are x and y related, given `given`? Each is a tuple in the order of declaration."""

    graph: Graph
    x: tuple[Node, ...]
    y: tuple[Node, ...]
    given: tuple[Node, ...]

    @classmethod
    def of(cls, g: GraphLike, x: Nodes, y: Nodes, given: Nodes) -> "Question":
        graph = as_graph(g)
        given = () if given is None else given
        xs, ys, zs = (tuple(graph._member.ordered(nodes)) for nodes in (x, y, given))
        seen = set(xs)
        for nodes, are_given in ((ys, False), (zs, True)):
            for node in nodes:
                if node in seen:
                    raise OverlapError.of(node, given=are_given)
            seen.update(nodes)
        return cls(graph, xs, ys, zs)

    @classmethod
    def about(cls, graph: Graph, claim: Claim) -> "Question":
        return cls.of(graph, *map(list, claim.parts))

    @property
    def sets(self) -> tuple[list[Node], list[Node], list[Node]]:
        """x, y and `given` as lists, which unlike tuples are never taken for one node."""
        return list(self.x), list(self.y), list(self.given)

    @cached_property
    def _toward_evidence(self) -> dict[Node, Node]:
        return self.graph._kernel.lineage(list(self.given), HEAD)

    def is_given(self, node: Node) -> bool:
        return self._toward_evidence.get(node) == node

    def descent(self, node: Node) -> tuple[Node, ...]:
        """A shortest directed path from `node` to an observed node, or () if there is none."""
        if node not in self._toward_evidence:
            return ()
        path = [node]
        while not self.is_given(path[-1]):
            path.append(self._toward_evidence[path[-1]])
        return tuple(path)

    def __str__(self) -> str:
        """`from D to S given L`."""
        parts = (("from", self.x), ("to", self.y), ("given", self.given))
        return " ".join(f"{word} {words.names(nodes, 12)}" for word, nodes in parts if nodes)

    def to_dict(self) -> dict[str, Any]:
        return dict(zip(("x", "y", "given"), self.sets, strict=True))
