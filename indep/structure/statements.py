"""The independences that a graph states: its local, pairwise and global Markov properties.

local     v ⊥ its other non-descendants | its parents; undirected, v ⊥ the rest | its neighbours
pairwise  u ⊥ v | v's other non-descendants; undirected, u ⊥ v | the rest
global    every separation of two single nodes; the statements about sets follow from these
minimal   for each pair that can be separated, one claim with a minimal separator
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

from indep.core import kinds, typeset
from indep.core.claim import Claim
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.core.phrases import Phrase, names
from indep.core.results import Listing
from indep.errors import IndepError, UnknownNameError
from indep.structure import roles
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
        graph, constant = self.graph._member, self.graph._constants
        shield = graph.neighbors if graph.kind == "undirected" else graph.parents
        for node in self.graph.observed:
            below = graph.descendants([node]) | {node}
            others = [other for other in self.graph.observed if other not in below]
            yield node, tuple(roles.unknown(graph.ordered(shield([node])), constant)), others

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
        graph, trusted = self.graph, Claim.trusted
        nearest = graph._plain.separator if graph._plain else partial(roles.separator, graph)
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
        for u, v in self._pairs():
            if roles.separator(self.graph, [u], [v], [], self.graph.latent) is not None:
                yield from self._separations(u, v)

    def _separations(self, u: Node, v: Node) -> Iterator[Claim]:
        graph, others = self.graph, roles.unknown(self.graph.observed, (u, v))
        chosen: list[int] = []  # places in `others`, rising

        def completed(start: int) -> list[Node] | None:
            """A separator that has, of the first `start` others, just the chosen ones."""
            given = [others[k] for k in chosen]
            passed_over = graph.latent.union(others[:start]).difference(given)
            return roles.separator(graph, [u], [v], given, passed_over)

        start, is_new = 0, True
        while True:
            found = completed(start)
            if found is not None and is_new and len(found) == len(chosen):
                yield Claim.trusted(((u,), (v,), tuple(found)))
            is_new = found is not None and start < len(others)
            if is_new:
                chosen.append(start)
            elif chosen:
                start = chosen.pop()
            else:
                return
            start += 1

    def title(self) -> Phrase:
        undirected = self.graph.kind == "undirected"
        title = Phrase(
            {
                "local": "Local Markov statements (each node, given its "
                + ("neighbours)" if undirected else "parents)"),
                "pairwise": "Pairwise Markov statements (each missing edge, given "
                + ("all other nodes)" if undirected else "the first node's other non-descendants)"),
                "global": "Global Markov statements (every separation of two nodes)",
                "minimal": "Testable implications (each separable pair, given "
                + ("each minimal separator)" if self.every else "one minimal separator)"),
            }[self.property]
        )
        if self.about is not None:
            title += ", only about " + (names(self.graph.ordered(self.about), 12) or "{}")
        if self.graph.partly_directed and self.property in ("local", "pairwise"):
            title += ", in one DAG of the class"
        if self.graph.selected:
            title += ", under selection on " + names(self.graph.ordered(self.graph.selected), 12)
        return (
            title + ", with all the copies in a plate taken together"
            if self.graph.plates
            else title
        )

    def item_data(self, item: Claim) -> Any:
        return item.to_dict()

    def to_dict(self) -> dict[str, Any]:
        return {"property": self.property, **super().to_dict()}

    def to_latex(self) -> str:
        """An `itemize` list under its title."""
        shown, cut = self.head()
        items = [f"${claim.to_latex()}$" for claim in shown] or ["none"]
        if cut:
            items.append(rf"\dots\ and more: this list stops at the limit of {len(shown):,}.")
        lines = (rf"  \item {item}" for item in items)
        return "\n".join(
            [f"{typeset.phrase_latex(self.title())}:", r"\begin{itemize}", *lines, r"\end{itemize}"]
        )


def has_hidden(graph: Graph) -> bool:
    """Whether the local statements fail to describe the graph: something unseen ties its nodes."""
    constants = graph.selected | graph.fixed
    conditioned = constants and graph._oriented.parents(constants) - graph.fixed
    return bool(graph.latent or conditioned or graph._declared or "<->" in graph._marks)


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
    graph = kinds.require(as_graph(g), "independences")
    graph._kernel  # noqa: B018 (a graph that can't be asked is refused now)
    if property not in PROPERTIES:
        raise UnknownNameError.among(property, PROPERTIES, "Markov property name")
    if every and property != "minimal":
        raise IndepError(f"only the minimal list can have every separator, not the {property} one")
    if has_hidden(graph) and property in ("local", "pairwise"):
        raise IndepError(
            f"the {property} Markov property is not defined with latent or selected nodes, "
            '<-> edges, circle marks or feedback; ask for "minimal", the testable implications'
        )
    chosen = None if about is None else frozenset(graph.ordered(about))
    return Independences(graph, property, every, chosen)
