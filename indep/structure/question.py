"""A question put to a graph, checked once and shared by the parts of its answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from indep.core.claim import Claim
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.core.phrases import Phrase, join, names
from indep.errors import OverlapError
from indep.kernel import HEAD, Wiring
from indep.structure import roles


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
        graph._kernel  # noqa: B018 (a graph that can't be asked is refused now)
        xs, ys, zs = (tuple(graph.ordered(nodes)) for nodes in (x, y, given))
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
    def known(self) -> dict[Node, roles.Status]:
        """The given nodes, and those that their roles make as good as given."""
        return roles.known(self.graph, self.given)

    @property
    def searched(self) -> tuple[list[Node], list[Node], list[Node]]:
        """The `sets` that the search gets: what is known is given, and is no longer asked about."""
        known = self.known
        return roles.unknown(self.x, known), roles.unknown(self.y, known), list(known)

    @property
    def wiring(self) -> Wiring:
        """The edges that trails are made of. Those of a loop are as written, not split."""
        return self.graph._wiring if self.graph._loops else self.graph._kernel

    def is_given(self, node: Node) -> bool:
        return node in self.known

    def why_known(self, node: Node) -> Phrase:
        return roles.why_known(self.graph, node, self.known[node])

    @cached_property
    def _toward_evidence(self) -> dict[Node, Node]:
        return self.wiring.lineage(list(self.known), HEAD)

    def descent(self, node: Node) -> tuple[Node, ...]:
        """A shortest directed path from `node` to a known node, or () if there is none."""
        if node not in self._toward_evidence:
            return ()
        path = [node]
        while path[-1] not in self.known:
            path.append(self._toward_evidence[path[-1]])
        return tuple(path)

    def phrase(self) -> Phrase:
        """`from D to S given L`."""
        parts = (("from ", self.x), ("to ", self.y), ("given ", self.given))
        return join(" ", (word + names(nodes, 12) for word, nodes in parts if nodes))

    def __str__(self) -> str:
        return str(self.phrase())

    def to_dict(self) -> dict[str, Any]:
        return dict(zip(("x", "y", "given"), self.sets, strict=True))
