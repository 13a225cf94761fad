"""A learned graph beside the true one: the edges, the classes and the independences that differ."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, cast

from indep import limits
from indep.core import kinds, words
from indep.core.blocks import Block, ClaimLine, Indent, Sentence, Table, more
from indep.core.claim import Claim
from indep.core.edges import REVERSED, identity
from indep.core.graph import Edge, Graph, GraphLike, Node, as_graph
from indep.core.phrases import Phrase, name, names
from indep.core.results import Result
from indep.errors import IndepError
from indep.structure import roles
from indep.structure.ancestral import mag, pag
from indep.structure.classes import cpdag
from indep.structure.equivalence import Equivalence, claims_only_in, equivalent
from indep.structure.projection import latent_projection
from indep.structure.statements import has_hidden

SHOWN_EDGES = 20
SHOWN_CLAIMS = 5


class Reoriented(NamedTuple):
    """The edges of the two graphs on one pair of nodes, whose marks differ."""

    true: Edge
    learned: Edge


class EdgeDifferences(NamedTuple):
    missing: tuple[Edge, ...]
    extra: tuple[Edge, ...]
    reoriented: tuple[Reoriented, ...]
    pairs: set[frozenset[Node]]

    @classmethod
    def between(cls, true: Graph, learned: Graph) -> "EdgeDifferences":
        lacking, unmatched = _only_in(true, learned), _only_in(learned, true)
        pairs = {frozenset(edge[::2]) for edge in lacking + unmatched}
        rivals: dict[frozenset[Node], list[Edge]] = {}  # feedback and <-> allow several on a pair
        for edge in unmatched:
            rivals.setdefault(frozenset(edge[::2]), []).append(edge)
        missing, reoriented = [], []
        for edge in lacking:
            if others := rivals.get(frozenset(edge[::2])):
                reoriented.append(Reoriented(edge, others.pop(0)))
            else:
                missing.append(edge)
        extra = (edge for edges in rivals.values() for edge in edges)
        return cls(tuple(missing), tuple(extra), tuple(reoriented), pairs)


def _only_in(graph: Graph, other: Graph) -> list[Edge]:
    shared: set[Hashable] = set(map(identity, other.edges))
    return [edge for edge in graph.edges if identity(edge) not in shared]


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    """How `learned` differs from `true`. The `drawn` graphs are those whose edges are compared.

    They are the same two, unless the nodes that are not observed had to be removed.
    """

    true: Graph
    learned: Graph
    drawn: tuple[Graph, Graph]

    @cached_property
    def _edges(self) -> EdgeDifferences:
        return EdgeDifferences.between(*self.drawn)

    @property
    def missing(self) -> tuple[Edge, ...]:
        """The true edges that were not learned."""
        return self._edges.missing

    @property
    def extra(self) -> tuple[Edge, ...]:
        """The learned edges that are not true."""
        return self._edges.extra

    @property
    def reoriented(self) -> tuple[Reoriented, ...]:
        """The edges that were learned with other marks, each as (true, learned)."""
        return self._edges.reoriented

    @property
    def shd(self) -> int:
        """The structural Hamming distance: the pairs of nodes whose edges differ in any way."""
        return len(self._edges.pairs)

    @cached_property
    def _problem(self) -> str:
        """Why one of the graphs has no independences, as when PC or FCI met conflicting tests."""
        for side, graph in (("true", self.true), ("learned", self.learned)):
            try:
                _ = graph._member
            except IndepError as error:
                return f"The {side} graph's independences can't be told: {error}."
        return ""

    @cached_property
    def _classes(self) -> tuple[Graph, Graph] | None:
        """The CPDAGs, or else the PAGs. Marks of that kind that fit no graph stay as they are."""
        graphs = (self.true, self.learned)
        of_dags = all(g.nodes == g.observed and not has_hidden(g) for g in graphs)
        found = []
        for graph in graphs:
            try:
                found.append(cpdag(graph) if of_dags else pag(graph))
            except IndepError:
                as_written = graph.kind in (("pdag", "undirected") if of_dags else ("pag",))
                if not as_written or graph.deterministic:
                    return None
                found.append(graph)
        return found[0], found[1]

    @cached_property
    def class_shd(self) -> int | None:
        """The same distance between the two CPDAGs or, if anything is hidden, the two PAGs."""
        return len(EdgeDifferences.between(*self._classes).pairs) if self._classes else None

    @cached_property
    def _equivalence(self) -> Equivalence | IndepError:
        try:
            return equivalent(self.true, self.learned)
        except IndepError as error:
            return error

    @property
    def equivalent(self) -> bool | None:
        """Whether they imply the same independences. None if that can't be told."""
        return None if isinstance(found := self._equivalence, IndepError) else found.holds

    @cached_property
    def false_claims(self) -> tuple[Claim, ...]:
        """The learned graph's independences that the true one does not imply.

        Each pair that it separates is tried once, with a minimal separator.
        """
        return self._claims(self.learned, self.true)

    @cached_property
    def missed_claims(self) -> tuple[Claim, ...]:
        """The true graph's independences that the learned one does not imply, found likewise."""
        return self._claims(self.true, self.learned)

    def _claims(self, holder: Graph, other: Graph) -> tuple[Claim, ...]:
        if self.equivalent:
            return ()
        if (found := tuple(claims_only_in(holder, other))) or self.equivalent is None:
            return found
        # With deterministic nodes or linear feedback, a larger set may be needed to show it.
        claim = cast(Equivalence, self._equivalence).claim
        return (claim,) if claim and roles.separated(holder, *claim.parts) else ()

    @property
    def _has_claims(self) -> bool:
        small = len(self.true.observed) <= limits.PAIR_CLAIM_NODES.most
        return not self._problem and (small or bool(self.equivalent))

    def headline(self) -> str:
        if not self.shd:
            return "The learned graph has the true edges: the structural Hamming distance is 0."
        counts = f"{len(self.missing):,} missing, {len(self.extra):,} extra"
        return (
            f"The structural Hamming distance is {self.shd:,}: "
            f"{counts}, {len(self.reoriented):,} reoriented."
        )

    def blocks(self) -> Iterator[Block]:
        sides = zip(("true", "learned"), (self.true, self.learned), self.drawn, strict=True)
        for side, graph, drawn in sides:
            if drawn is not graph:
                form = {"mag": "its MAG", "pag": "its PAG"}.get(drawn.kind, "its projection")
                gone = names((node for node in graph.nodes if node not in drawn), 8)
                yield Sentence(f"The {side} graph is taken as {form}, without " + gone + ".")
        yield Sentence(self.headline())
        yield Indent(self._edge_blocks())
        yield from self._class_blocks()

    def _edge_blocks(self) -> Iterator[Block]:
        rows: list[Sequence[Phrase | str]] = []
        for label, edges in (("missing", self.missing), ("extra", self.extra)):
            shown, rest = words.first(edges, SHOWN_EDGES)
            rows += [(label, _phrase(edge)) for edge in shown]
            rows += [(label, f"… {words.more(rest)}")] if rest else []
        turned, rest = words.first(self.reoriented, SHOWN_EDGES)
        for true, learned in turned:
            rows.append(
                ("reoriented", _phrase(true) + " was learned as " + _phrase(learned, true[0]))
            )
        rows += [("reoriented", f"… {words.more(rest)}")] if rest else []
        yield Table(rows)

    def _class_blocks(self) -> Iterator[Block]:
        if self.equivalent:
            within = "The differences lie within one equivalence class: both"
            yield Sentence(f"{within if self.shd else 'Both'} imply the same independences.")
            return
        if self._classes:
            form = "PAGs" if any(g.kind == "pag" for g in self._classes) else "CPDAGs"
            yield Sentence(f"Between their {form} the distance is {self.class_shd:,}.")
        if self._problem:
            yield Sentence(self._problem)
            return
        verdict = self._equivalence
        if isinstance(verdict, IndepError):
            yield Sentence(f"Whether they are equivalent can't be told: {verdict}.")
        elif not self._has_claims:
            yield Sentence(f"Past the limit of {limits.PAIR_CLAIM_NODES}, one claim is shown.")
            yield from replace(verdict, labels=("the true graph", "the learned graph")).blocks()
        if self._has_claims:
            yield from self._claim_blocks("learned", "true", self.false_claims)
            yield from self._claim_blocks("true", "learned", self.missed_claims)

    def _claim_blocks(self, holder: str, other: str, claims: tuple[Claim, ...]) -> Iterator[Block]:
        count = words.count(len(claims), "independence") if claims else "no independence"
        end = ":" if claims else "."
        yield Sentence(f"The {holder} graph implies {count} that the {other} one does not{end}")
        shown, rest = words.first(sorted(claims, key=self._obscurity), SHOWN_CLAIMS)
        yield Indent([*map(ClaimLine, shown), *more(rest)])

    def _obscurity(self, claim: Claim) -> tuple[bool, int]:
        """Claims about a pair whose edge differs are shown first, and then the short ones."""
        x, y, given = claim.parts
        return frozenset(x + y) not in self._edges.pairs, len(given)

    def to_dict(self) -> dict[str, Any]:
        return {
            "shd": self.shd,
            "class_shd": self.class_shd,
            "missing": [list(edge) for edge in self.missing],
            "extra": [list(edge) for edge in self.extra],
            "reoriented": [{"true": list(a), "learned": list(b)} for a, b in self.reoriented],
            "equivalent": self.equivalent,
            "false_claims": [c.to_dict() for c in self.false_claims] if self._has_claims else None,
            "missed_claims": [c.to_dict() for c in self.missed_claims]
            if self._has_claims
            else None,
            "reason": str(self),
        }


def _phrase(edge: Edge, first: Node = None) -> Phrase:
    """An edge as it is typed, and turned round if need be so that `first` comes first."""
    u, mark, v = edge
    return (
        name(v) + f" {REVERSED[mark]} " + name(u) if v == first else name(u) + f" {mark} " + name(v)
    )


def compare(true: GraphLike, learned: GraphLike) -> Comparison:
    """How a learned graph differs from the true one, in its edges and in its independences.

    They need the same observed nodes, and may be of different kinds. If only one has latent or
    selected nodes, the edges of its MAG are compared.

    >>> result = compare("A -> B -> C -> D", "A -> B <- C; A -> D")
    >>> result.shd, result.missing, result.extra
    (3, (('C', '->', 'D'),), (('A', '->', 'D'),))
    >>> print(compare("A -> B -> C", "A <- B -> C"))
    The structural Hamming distance is 1: 0 missing, 0 extra, 1 reoriented.
      reoriented  A -> B was learned as A <- B
    The differences lie within one equivalence class: both imply the same independences.
    """
    a, b = (kinds.require(as_graph(g), "compare") for g in (true, learned))
    strays = [
        f"only the {side} one has {words.literals(stray)}"
        for side, graph, other in (("true", a, b), ("learned", b, a))
        if (stray := roles.unknown(graph.observed, set(other.observed)))
    ]
    if strays:
        remedy = "mark a node that was not measured as [latent], and declare one that has no edge"
        raise IndepError(
            f"the graphs need the same observed nodes, but {', and '.join(strays)}; "
            + ("name them alike, as causal-learn does with node_names=" if strays[1:] else remedy)
        )
    same_nodes = set(a.nodes) == set(b.nodes)
    return Comparison(a, b, (a, b) if same_nodes else (_on_observed(a, b), _on_observed(b, a)))


def _on_observed(graph: Graph, other: Graph) -> Graph:
    """The graph without its other nodes, in the form that is nearest to the kind of `other`."""
    if graph.nodes == graph.observed:
        return graph
    if not graph.latent and not has_hidden(graph):  # constants, which tie no nodes together
        return graph.subgraph(list(graph.observed))
    projected = other.kind == "admg" or graph.kind in ("cyclic", "linear-cyclic")
    if projected and not graph.selected and graph.kind not in ("mag", "pag"):
        return latent_projection(graph).subgraph(list(graph.observed))
    return pag(graph) if graph.kind in ("pag", "cyclic") else mag(graph)
