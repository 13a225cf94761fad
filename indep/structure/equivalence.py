"""Do two graphs say the same? If not, a claim that tells them apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from typing import Any

from indep import limits
from indep.core import kinds, words
from indep.core.blocks import Block, Sentence, lead
from indep.core.claim import Claim
from indep.core.edge_marks import Marks
from indep.core.graph import Graph, GraphLike, as_graph
from indep.core.progress import track
from indep.core.results import Verdict
from indep.errors import IndepError
from indep.kernel import HEAD
from indep.structure import roles
from indep.structure.ancestral import has_mag, mag_marks
from indep.structure.moral import moral_graph
from indep.structure.projection import blanket_graph
from indep.structure.trails import Trail
from indep.structure.verdict import GraphVerdict, check_graph


@dataclass(frozen=True, repr=False)
class Equivalence(Verdict):
    """Whether `a` and `b` have the same separations. If not, `claim` holds in only one."""

    holds: bool
    a: Graph
    b: Graph
    labels: tuple[str, str] = ("the first graph", "the second")

    @cached_property
    def verdicts(self) -> tuple[GraphVerdict, ...]:
        """The claim put to `a` and to `b`; empty if they are equivalent."""
        return tuple(check_graph(g, self.claim) for g in (self.a, self.b)) if self.claim else ()

    @property
    def witness(self) -> Trail | None:
        """The trail that breaks the claim in the other graph."""
        return next((verdict.witness for verdict in self.verdicts if not verdict.holds), None)

    def blocks(self) -> list[Block]:
        if self.claim is None:
            all_observed = all(len(g.observed) == len(g.nodes) for g in (self.a, self.b))
            among = "" if all_observed else " among the observed nodes"
            both = " and ".join(self.labels)
            return [Sentence(f"Equivalent: {both} imply the same independences{among}.")]
        in_a, in_b = self.verdicts
        holder, other = self.labels if in_a.holds else self.labels[::-1]
        finding = self.claim.phrase(12) + f" is implied by {holder} but not by {other}. "
        reason = (in_b if in_a.holds else in_a).explanation(f" in {other}")
        return lead("Not equivalent: " + finding, reason)

    def evidence(self) -> dict[str, Any]:
        holder = None if self.claim is None else "a" if self.verdicts[0].holds else "b"
        return {"holds_in": holder, "witness": self.witness.to_dict() if self.witness else None}


def equivalent(a: GraphLike, b: GraphLike) -> Equivalence:
    """Whether two graphs of any kinds imply the same independences among their observed nodes.

    They do if they have one PAG, which takes near linear time to tell on sparse graphs.

    >>> verdict = equivalent("A -> B -> C", "A -> B <- C")
    >>> print(verdict.holds, verdict.claim, verdict.witness.path(), sep="; ")
    False; A ⊥ C | B; A → B ← C
    """
    first, second = (kinds.require(as_graph(g), "equivalent") for g in (a, b))
    if only := set(first.observed) ^ set(second.observed):
        stray = [node for node in first.observed + second.observed if node in only]
        raise IndepError(
            f"the graphs need the same observed nodes, but only one has {words.literals(stray)}"
        )
    claim = next(_differences(first, second), None)
    return Equivalence(claim is None, claim, first, second)


def perfect_undirected(g: GraphLike) -> Equivalence:
    """Whether an undirected graph says just what `g` says. If any does, the moral graph `b` does.

    >>> perfect_undirected("A -> B -> C").holds, perfect_undirected("A -> B <- C").holds
    (True, False)
    """
    graph = kinds.require(as_graph(g), "perfect_undirected")
    plain = len(graph.observed) == len(graph._member.nodes)
    moral = moral_graph(graph) if plain else blanket_graph(graph, list(graph.observed))
    claim = next(_differences(graph, moral), None)
    return Equivalence(claim is None, claim, graph, moral, ("the graph", "its moral graph"))


def every_separation(graph: Graph) -> Iterator[Claim]:
    """The last resort, where no short list of claims is known to imply the rest."""
    nodes = graph.observed
    limits.ENUMERATED_NODES.check(len(nodes))
    for size in track(range(len(nodes) - 1), "sizes of sets", len(nodes) - 1):
        for given in combinations(nodes, size):
            for u, v in combinations([node for node in nodes if node not in given], 2):
                if roles.separated(graph, [u], [v], given):
                    yield Claim.trusted(((u,), (v,), given))


def claims_only_in(holder: Graph, other: Graph) -> Iterator[Claim]:
    """Each pair that `holder` separates, given a minimal separator, if `other` does not agree."""
    nodes = holder.observed
    limits.PAIR_CLAIM_NODES.check(len(nodes))
    # On a plain graph the call through `roles` would cost more than the search.
    separator = holder._plain.separator if holder._plain else partial(roles.separator, holder)
    separated = other._plain.separated if other._plain else partial(roles.separated, other)
    latent, sides = holder.latent, [[node] for node in nodes]
    for k, x in enumerate(track(sides, "nodes", len(nodes))):
        for y in sides[k + 1 :]:
            given = separator(x, y, (), latent)
            if given is not None and not separated(x, y, given):
                yield Claim.trusted((tuple(x), tuple(y), tuple(given)))


def _differences(a: Graph, b: Graph) -> Iterator[Claim]:
    both_ways = ((a, b), (b, a))
    if has_mag(a) and has_mag(b):
        for pair in _differing_pairs(mag_marks(a), mag_marks(b, a.observed)):
            u, v = (a.observed[k] for k in sorted(pair))
            for holder, other in both_ways:
                given = roles.separator(holder, [u], [v], (), holder.latent)
                if given is not None and not roles.separated(other, [u], [v], given):
                    yield Claim([u], [v], given)
    elif a != b:
        for holder, other in both_ways:
            yield from claims_only_in(holder, other)
        for holder, other in both_ways:
            yield from (c for c in every_separation(holder) if not roles.separated(other, *c.parts))


def _differing_pairs(a: Marks, b: Marks) -> Iterator[tuple[int, int]]:
    """Nodes that no set separates in both MAGs, though some set does in one.

    They are adjacent in one MAG only, or the ends of an unshielded triple or a discriminating path
    that has a collider in one only. Equivalent MAGs have none (Spirtes and Richardson 1996).
    """
    for u, neighbors in enumerate(a.adjacent):
        for v in sorted(neighbors ^ b.adjacent[u]):
            yield u, v
    for in_a, in_b in zip(a.heads, b.heads, strict=True):
        for heads, others in ((in_a, in_b), (in_b, in_a)):
            for u in sorted(heads - others):
                for v in sorted(heads - a.adjacent[u] - {u}):
                    yield u, v
    if any(here == there == HEAD for marks in (a, b) for _, here, there, _ in marks.edges()):
        for far, *_, u, v in a.arrowheads_of_class().discriminating:
            if a.at[u][v] != b.at[u][v]:
                yield far, v
