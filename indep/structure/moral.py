"""Moralization: marry the parents of each node, then drop the directions.

With `<->` edges the result is the augmented graph, which joins the ends of every path whose
inner nodes are all colliders. Either way, each node is joined to its blanket.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from indep import limits
from indep.core import kinds, words
from indep.core.blocks import Block, ClaimLine, Indent, Sentence, Table, lead, more
from indep.core.claim import Claim, ClaimLike, as_claim
from indep.core.graph import Edge, Graph, GraphLike, Node, Nodes, as_graph
from indep.core.phrases import Phrase, children, name, names
from indep.core.results import Result, Streamed
from indep.kernel import TAIL
from indep.structure import roles
from indep.structure.question import Question
from indep.structure.trails import shortest_active_trail
from indep.structure.verdict import GraphVerdict, check_graph

SHOWN = 100
_UNDIRECTED = frozenset({"--"})


def moral_graph(graph: Graph) -> Graph:
    """Nodes keep their roles, but none is deterministic where there are no parents."""
    if graph._plain is None:
        kinds.require(graph, "moralize")
        if graph._loops or graph.fixed or graph.deterministic:
            said = {n: {**graph._attributes[n], "deterministic": "no"} for n in graph.deterministic}
            return Graph(graph.with_edges(_blanket_edges(graph)), attributes=said)
    wiring = graph._kernel.moral(limits.MORAL_EDGES.most)
    if wiring is None:
        raise limits.MORAL_EDGES.error()
    return graph._rewired(wiring, _UNDIRECTED if wiring.edge_count else frozenset())


def _blanket_edges(graph: Graph) -> Iterator[Edge]:
    """A fixed node keeps its own edges and marries no one."""
    inner, count = graph._member.latent - graph.latent, 0
    for u in graph.nodes:
        blanket = graph._kernel.blanket([u], inner)
        married = frozenset() if u in graph.fixed else blanket - graph.fixed
        limits.MORAL_EDGES.check((count := count + len(blanket)) // 2)
        yield from ((u, "--", v) for v in graph.ordered(married | graph.neighbors([u])))


def ancestral_graph(graph: Graph, nodes: list[Node]) -> Graph:
    """The part of a graph that decides a question about `nodes`: they and their ancestors.

    Selected nodes are in every question, and so are fixed ones that have parents.
    """
    if graph.kind == "undirected":
        return graph
    member = graph if graph._loops else graph._member
    conditioned = [
        node for node in graph._constants if member.parents([node]) | member.spouses([node])
    ]
    return member.subgraph(member._wiring.anterior(nodes + conditioned))


def _moral_part(question: Question) -> tuple[Graph, Graph]:
    """The ancestral graph and its moral graph, in which what `given` determines is fixed."""
    ancestral = ancestral_graph(question.graph, [*question.x, *question.y, *question.given])
    moral = moral_graph(ancestral)
    determined = [
        n for n, status in question.known.items() if status == "determined" and n in moral
    ]
    return ancestral, Graph(moral, fixed=determined) if determined else moral


def moral_ancestral_graph(g: GraphLike, x: Nodes, y: Nodes, *, given: Nodes = ()) -> Graph:
    """The moral graph of x, y, `given` and their ancestors (Lauritzen and others, 1990).

    `given` separates x from y in it exactly when it does so in `g`.

    >>> print(moral_ancestral_graph("D -> G <- I -> S; G -> L", "D", "S"))
    D; I -- S
    """
    return _moral_part(Question.of(kinds.require(as_graph(g), "moralize"), x, y, given))[1]


@dataclass(frozen=True)
class Marriage:
    """An edge that moralizing adds, for the `children` that u and v share.

    Where they share none, `colliders` is a shortest path of colliders, or of a loop, between them.
    """

    u: Node
    v: Node
    children: tuple[Node, ...]
    colliders: tuple[Node, ...] = ()

    def reason(self) -> Phrase:
        if self.children:
            return "share " + children(self.children)
        return "are joined through " + names(self.colliders, 8)

    @property
    def why(self) -> str:
        return str(self.reason())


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
        graph = self.ancestral._oriented
        for u in graph.nodes:
            below = graph.children([u])
            for v in graph.ordered(self.moral.neighbors([u]) - graph.neighbors([u])):
                if graph._wiring.number[v] < graph._wiring.number[u]:
                    continue
                if shared := below & graph.children([v]):
                    yield Marriage(u, v, tuple(graph.ordered(shared)))
                    continue
                others = tuple(graph.ordered(self.moral.neighbors([u]) - {v}))
                trail = shortest_active_trail(Question(graph, (u,), (v,), others))
                yield Marriage(u, v, (), trail.nodes[1:-1] if trail else ())

    def lost(self) -> Iterator[Claim]:
        """For each added edge, an independence that the moral graph no longer shows."""
        for marriage in self._marriages():
            given = roles.separator(self.ancestral, [marriage.u], [marriage.v], [], frozenset())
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

    def blocks(self) -> Iterator[Block]:
        if self.claim:
            yield Sentence(
                "Keep only "
                + names(self.claim.variables, 12)
                + " and their ancestors"
                + (
                    ", which drops " + names(self.dropped, 12) + "."
                    if self.dropped
                    else ": that is every node."
                )
            )
        if determined := self.moral.ordered(self.moral.fixed - self.graph.fixed):
            yield Sentence(
                "What is given determines " + names(determined, 12) + ", so that counts as fixed."
            )
        count = self.added_count
        edges = words.count(self.moral._wiring.edge_count, "edge")
        title = "augmented" if "<->" in self.graph._member._marks else "moral"
        new = f"{count:,} of them new:" if count else "none of them new."
        yield Sentence(f"The {title} graph has {edges}, {new}")
        rows = [
            (name(m.u) + " — " + name(m.v), m.reason()) for m in islice(self._marriages(), SHOWN)
        ]
        yield Indent([Table(rows), *more(count - len(rows))])
        if (verdict := self.verdict) is not None:
            yield from lead(
                "In that graph: " if verdict.claim.negated else "In it, ", verdict.blocks()
            )
        elif lost := list(islice(self.lost(), 3)):
            yield Sentence("It loses independences such as:")
            yield Indent([ClaimLine(claim) for claim in lost])

    def json_facts(self) -> dict[str, Any]:
        nodes, wiring = self.moral.nodes, self.moral._wiring
        pairs = ((u, v) for u in range(len(nodes)) for v in wiring.linked(u, TAIL, TAIL) if u < v)
        edges = Streamed(([nodes[u], "--", nodes[v]] for u, v in pairs), wiring.edge_count)
        added = (
            {"edge": [m.u, "--", m.v], "children": list(m.children)} for m in self._marriages()
        )
        graph = {**self.moral.with_edges([]).to_dict(), "kind": self.moral.kind, "edges": edges}
        facts = {"graph": graph, "added": Streamed(added, self.added_count)}
        if (verdict := self.verdict) is None:
            return facts
        return {**verdict.to_dict(), **facts, "dropped": list(self.dropped)}

    def to_dict(self) -> dict[str, Any]:
        facts = self.json_facts()
        facts["graph"]["edges"] = list(iter(facts["graph"]["edges"]))
        return {**facts, "added": list(iter(facts["added"]))}


class MoralVerdict(Moralization):
    """A moralization that decides a claim, and is true or false with it."""

    @property
    def holds(self) -> bool:
        return bool(self.verdict)

    def __bool__(self) -> bool:
        return self.holds


def explain_moralization(g: GraphLike, claim: ClaimLike | None = None) -> Moralization:
    """The moral graph, with the child behind each added edge. For a claim, its ancestral part.

    >>> print(explain_moralization("D -> G <- I -> S; G -> L"))
    The moral graph has 5 edges, 1 of them new:
      D — I  share the child G
    It loses independences such as:
      D ⊥ I
    """
    graph = kinds.require(as_graph(g), "moralize")
    if claim is None:
        return Moralization(graph, graph, moral_graph(graph))
    claim = as_claim(claim).on(graph)
    return MoralVerdict(graph, *_moral_part(Question.about(graph, claim)), claim)
