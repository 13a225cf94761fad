"""Do two graphs say the same? If not, a claim that tells them apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from typing import Any

from indep import limits
from indep.core import kinds, words
from indep.core.blocks import Block, Sentence, lead
from indep.core.claim import Claim
from indep.core.edge_marks import Marks
from indep.core.graph import Graph, GraphLike, Node, as_graph
from indep.core.progress import track
from indep.core.results import Verdict
from indep.errors import IndepError
from indep.kernel import HEAD
from indep.structure import roles
from indep.structure.ancestral import has_mag, mag_marks
from indep.structure.moral import moral_graph
from indep.structure.projection import blanket_graph
from indep.structure.separation import reachable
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
    place = {node: k for k, node in enumerate(nodes)}
    separators = _Separators(holder)
    reached = other._plain.reachable if other._plain else partial(_reachable, other)
    for k, x in enumerate(track(nodes, "nodes", len(nodes))):
        broken = {
            y: given
            for given, ends in separators.around(x, nodes[k + 1 :]).items()
            for y in reached([x], list(given)).intersection(ends)
        }
        for y in sorted(broken, key=place.__getitem__):
            yield Claim.trusted(((x,), (y,), broken[y]))


def _reachable(graph: Graph, x: list[Node], given: list[Node]) -> frozenset[Node]:
    return reachable(graph, x, given=given)


class _Separators:
    """The minimal separators nearest to one node, of which few serve all the other nodes.

    In a DAG, the one for y is a part of x's blanket among the ancestors of x and y: the nodes
    that are connected to y given the rest. So a search from each serves every y with that blanket.
    """

    def __init__(self, graph: Graph):
        self.graph = graph = graph._oriented
        # On a plain graph the call through `roles` would cost more than the search.
        self.nearest = graph._plain.separator if graph._plain else partial(roles.separator, graph)
        self.is_dag = graph.kind == "dag" and not (graph.latent or graph._has_roles)
        self.ancestors = {y: graph.ancestors([y]) for y in graph.nodes} if self.is_dag else {}

    def around(self, x: Node, others: Sequence[Node]) -> dict[tuple[Node, ...], list[Node]]:
        """Each separator, with those of `others` for which it is the one."""
        found = defaultdict(list)
        for blanket, ends in self._blankets(x, others):
            if blanket is None or len(ends) <= len(blanket):
                for y in ends:
                    if (given := self.nearest([x], [y], (), self.graph.latent)) is not None:
                        found[tuple(given)].append(y)
                continue
            search = self.graph._kernel.reachable
            linked = [(z, search([z], roles.unknown(blanket, [z]))) for z in blanket]
            for y in ends:
                found[tuple([z for z, reached in linked if y in reached])].append(y)
        return found

    def _blankets(
        self, x: Node, others: Sequence[Node]
    ) -> Iterator[tuple[list[Node] | None, Sequence[Node]]]:
        if not self.is_dag:
            yield None, others
            return
        graph, groups = self.graph, defaultdict(list)
        children = graph.children([x])
        for y in roles.unknown(others, graph.neighbors([x])):
            groups[children & self.ancestors[y]].append(y)
        for above, ends in groups.items():
            yield graph.ordered((graph.parents([x, *above]) | above) - {x}), ends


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
