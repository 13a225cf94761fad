"""Do two graphs say the same? If not, a claim that tells them apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.progress import track
from indep.core.results import Verdict
from indep.errors import IndepError
from indep.structure.imaps import basis
from indep.structure.moral import moral_graph
from indep.structure.projection import blanket_graph
from indep.structure.statements import has_hidden
from indep.structure.trails import Trail
from indep.structure.verdict import GraphVerdict, check_graph


@dataclass(frozen=True, repr=False)
class Equivalence(Verdict):
    """Whether `a` and `b` have the same separations. If not, `claim` holds in only one."""

    holds: bool
    a: Graph
    b: Graph
    labels: tuple[str, str] = ("the first graph", "the second")

    @property
    def verdicts(self) -> tuple[GraphVerdict, ...]:
        """The claim put to `a` and to `b`; empty if they are equivalent."""
        return tuple(check_graph(g, self.claim) for g in (self.a, self.b)) if self.claim else ()

    @property
    def witness(self) -> Trail | None:
        """The trail that breaks the claim in the other graph."""
        return next((verdict.witness for verdict in self.verdicts if not verdict.holds), None)

    def __str__(self) -> str:
        among = " among the observed nodes" * bool(self.a.latent or self.b.latent)
        if self.claim is None:
            both = " and ".join(self.labels)
            return f"Equivalent: {both} imply the same independences{among}."
        in_a, in_b = self.verdicts
        holder, other = self.labels if in_a.holds else self.labels[::-1]
        return (
            f"Not equivalent: {self.claim.text(12)} is implied by {holder} but not by {other}. "
            + (in_b if in_a.holds else in_a).explanation()
        )

    def evidence(self) -> dict[str, Any]:
        holder = None if self.claim is None else "a" if self.verdicts[0].holds else "b"
        return {"holds_in": holder, "witness": self.witness.to_dict() if self.witness else None}


def equivalent(a: GraphLike, b: GraphLike) -> Equivalence:
    """Whether two graphs of any kinds imply the same independences among their observed nodes.

    Near linear time; with latent nodes or `<->`, a search for each pair of nodes.

    >>> verdict = equivalent("A -> B -> C", "A -> B <- C")
    >>> print(verdict.holds, verdict.claim, verdict.witness.path(), sep="; ")
    False; A ⊥ C | B; A → B ← C
    """
    first, second = as_graph(a), as_graph(b)
    if only := set(first.observed) ^ set(second.observed):
        stray = [node for node in first.observed + second.observed if node in only]
        raise IndepError(
            f"the graphs need the same observed nodes, but only one has {words.literals(stray)}"
        )
    claim = _difference(first, second)
    return Equivalence(claim is None, claim, first, second)


def perfect_undirected(g: GraphLike) -> Equivalence:
    """Whether an undirected graph says just what `g` says. If any does, the moral graph `b` does.

    >>> perfect_undirected("A -> B -> C").holds, perfect_undirected("A -> B <- C").holds
    (True, False)
    """
    graph = as_graph(g)
    moral = blanket_graph(graph) if graph.latent else moral_graph(graph)
    claim = _difference(graph, moral)
    return Equivalence(claim is None, claim, graph, moral, ("the graph", "its moral graph"))


def _difference(a: Graph, b: Graph) -> Claim | None:
    if has_hidden(a) or has_hidden(b):
        for holder, other in ((a, b), (b, a)):
            for claim in track(basis(holder)[0], "claims"):
                if (trail := check_graph(other, claim).witness) is not None:
                    u, v = trail.nodes[0], trail.nodes[-1]
                    return _separating(a, b, u, v) or Claim([u], [v], claim.parts[2])
        return None
    pair = next(_suspects(a._member, b._member), None)
    return _separating(a, b, *a.ordered(list(pair))) if pair else None


def _separating(a: Graph, b: Graph, u: Node, v: Node) -> Claim | None:
    """u ⊥ v given a minimal separator of one graph, if the other does not imply it."""
    for holder, other in ((a, b), (b, a)):
        given = holder._kernel.separator([u], [v], (), holder.latent)
        if given is not None and not other._kernel.separated([u], [v], given):
            return Claim([u], [v], given)
    return None


def _suspects(a: Graph, b: Graph) -> Iterator[tuple[Node, Node]]:
    """Pairs that are adjacent in one graph only, then those of a v-structure in one only.

    There are none just when the graphs are equivalent (Verma and Pearl, 1990).
    """
    around = {node: a.neighbors([node]) for node in a.nodes}
    for u, neighbors in around.items():
        for v in a.ordered(neighbors ^ b.neighbors([u])):
            yield u, v
    for node in a.nodes:
        in_a, in_b = a.parents([node]), b.parents([node])
        for parents, others in ((in_a, in_b), (in_b, in_a)):
            for u in a.ordered(parents - others):
                for v in a.ordered(parents - around[u] - {u}):
                    yield u, v
