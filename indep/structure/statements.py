"""The independences that a graph states: its local, pairwise and global Markov properties.

local     v ⊥ its other non-descendants | its parents; undirected, v ⊥ the rest | its neighbours
pairwise  u ⊥ v | v's other non-descendants; undirected, u ⊥ v | the rest
global    every separation of two single nodes; the statements about sets follow from these
minimal   for each pair that can be separated, one claim with a minimal separator
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from indep.core import latex, words
from indep.core.claim import Claim
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.core.results import Listing
from indep.errors import IndepError, UnknownNameError
from indep.structure.question import Question
from indep.structure.separators import Constraints

PROPERTIES = ("local", "pairwise", "global", "minimal")


@dataclass(frozen=True, repr=False)
class Independences(Listing[Claim]):
    """The claims of one Markov property, or those of them that are `about` some nodes."""

    graph: Graph
    property: str
    every: bool = False
    about: frozenset[Node] | None = None

    key = "claims"
    limit = 1000

    def generate(self) -> Iterator[Claim]:
        lists = {"local": self._local, "pairwise": self._pairwise, "global": self._global}
        return lists.get(self.property, self._minimal)()

    def _families(self) -> Iterator[tuple[Node, tuple[Node, ...], list[Node]]]:
        """Each node, with its parents and non-descendants, or its neighbours and all others."""
        graph = self.graph._member
        shield = graph.neighbors if graph.kind == "undirected" else graph.parents
        for node in graph.nodes:
            below = graph.descendants([node]) | {node}
            others = [other for other in graph.nodes if other not in below]
            yield node, tuple(graph.ordered(shield([node]))), others

    def _concerns(self, *nodes: Node) -> bool:
        return self.about is None or not self.about.isdisjoint(nodes)

    def _local(self) -> Iterator[Claim]:
        for node, shield, others in self._families():
            if self._concerns(node) and len(others) > len(shield):
                near = set(shield)
                yield Claim.trusted(((node,), tuple([n for n in others if n not in near]), shield))

    def _pairwise(self) -> Iterator[Claim]:
        # A pair comes up from both of its nodes, and is stated once if the two claims are one.
        earlier: dict[Node, frozenset[Node]] = {}
        for node, shield, others in self._families():
            near = set(shield)
            below = earlier[node] = self.graph._member.descendants([node])
            for k, other in enumerate(others):
                if (
                    other not in near
                    and earlier.get(other) != below
                    and self._concerns(node, other)
                ):
                    yield Claim.trusted(((node,), (other,), (*others[:k], *others[k + 1 :])))

    def _pairs(self) -> Iterator[tuple[Node, Node]]:
        pairs = combinations(self.graph.observed, 2)
        return pairs if self.about is None else (pair for pair in pairs if self._concerns(*pair))

    def _minimal(self) -> Iterator[Claim]:
        graph, nearest, trusted = self.graph, self.graph._kernel.separator, Claim.trusted
        for u, v in self._pairs():
            if self.every:
                for found in Constraints(
                    Question(graph, (u,), (v,), ()), graph.latent
                ).every_minimal():
                    yield trusted(((u,), (v,), tuple(found)))
            elif (given := nearest([u], [v], (), graph.latent)) is not None:
                yield trusted(((u,), (v,), tuple(given)))

    def _global(self) -> Iterator[Claim]:
        """Grow each conditioning set in order, and only while some separator still contains it."""
        graph, kernel = self.graph, self.graph._kernel
        for u, v in self._pairs():
            if kernel.separator([u], [v], (), graph.latent) is None:
                continue
            others = [node for node in graph.observed if node != u and node != v]
            stack: list[tuple[list[Node], int]] = [([], 0)]
            while stack:
                given, start = stack.pop()
                passed_over = graph.latent.union(others[:start]).difference(given)
                found = kernel.separator([u], [v], given, passed_over)
                if found is None:
                    continue
                if len(found) == len(given):
                    yield Claim.trusted(((u,), (v,), tuple(given)))
                stack += (([*given, others[k]], k + 1) for k in reversed(range(start, len(others))))

    def title(self) -> str:
        undirected = self.graph.kind == "undirected"
        title = {
            "local": "Local Markov statements (each node, given its "
            + ("neighbours)" if undirected else "parents)"),
            "pairwise": "Pairwise Markov statements (each missing edge, given "
            + ("all other nodes)" if undirected else "the first node's other non-descendants)"),
            "global": "Global Markov statements (every separation of two nodes)",
            "minimal": "Testable implications (each separable pair, given "
            + ("each minimal separator)" if self.every else "one minimal separator)"),
        }[self.property]
        if self.about is not None:
            title += f", only about {words.names(self.graph.ordered(self.about), 12) or '{}'}"
        one_dag = self.graph.partly_directed and self.property in ("local", "pairwise")
        return title + ", in one DAG of the class" * one_dag

    def item_data(self, item: Claim) -> Any:
        return item.to_dict()

    def to_dict(self) -> dict[str, Any]:
        return {"property": self.property, **super().to_dict()}

    def to_latex(self) -> str:
        """An `itemize` list under its title."""
        shown, cut = self.head()
        items = [f"${claim.to_latex()}$" for claim in shown] or ["none"]
        items += [rf"\dots\ and more: this list stops at the limit of {len(shown):,}."] * cut
        lines = (rf"  \item {item}" for item in items)
        return "\n".join(
            [f"{latex.escape(self.title())}:", r"\begin{itemize}", *lines, r"\end{itemize}"]
        )


def has_hidden(graph: Graph) -> bool:
    return bool(graph.latent) or graph.kind == "admg"


def independences(
    g: GraphLike, property: str = "local", *, every: bool = False, about: Nodes | None = None
) -> Independences:
    """The claims of a Markov property, lazily: `local`, `pairwise`, `global` or `minimal`.

    `global` and `minimal` describe the observed nodes, with polynomial delay. With `every`,
    `minimal` has a claim for each minimal separator. `about` keeps the claims of some nodes.

    >>> for claim in independences("A -> B -> C -> D", "minimal"):
    ...     print(claim)
    A ⊥ C | B
    A ⊥ D | B
    B ⊥ D | C
    """
    graph = as_graph(g)
    if property not in PROPERTIES:
        raise UnknownNameError.among(property, PROPERTIES, "Markov property name")
    if every and property != "minimal":
        raise IndepError(f"only the minimal list can have every separator, not the {property} one")
    if has_hidden(graph._member) and property in ("local", "pairwise"):
        raise IndepError(
            f"the {property} Markov property is not defined with latent nodes or <-> edges; "
            'ask for "minimal", the testable implications'
        )
    chosen = None if about is None else frozenset(graph.ordered(about))
    return Independences(graph, property, every, chosen)
