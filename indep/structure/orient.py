"""Background knowledge: the arrows that known ones force, or in a PAG the marks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from indep.core import arrows, kinds, words
from indep.core.ancestral import Completions, edges_of
from indep.core.arguments import resolve
from indep.core.blocks import Block, Indent, Sentence, Table, TrailLine, more
from indep.core.edge_marks import CIRCLE, ENDS
from indep.core.graph import Edge, Graph, GraphLike, Node, as_graph
from indep.core.orientation import Pattern
from indep.core.phrases import Phrase, Text, name
from indep.core.results import Result
from indep.errors import IndepError
from indep.kernel import TAIL
from indep.structure.chordal import to_dag

SHOWN_ARROWS = 50


def _path(*steps: Any) -> Phrase:
    """Nodes with arrows between them."""
    return TrailLine(steps[::2], steps[1::2]).phrase


@dataclass(frozen=True)
class ForcedArrow:
    """u -> v, which Meek's `rule`, from 1 to 4, forces because of the nodes `others`."""

    u: Node
    v: Node
    rule: int
    others: tuple[Node, ...]

    @property
    def edge(self) -> Edge:
        return self.u, "->", self.v

    @property
    def why(self) -> Phrase:
        u, v, a, b = self.u, self.v, self.others[0], self.others[-1]
        if self.rule == 1:
            return "or else " + _path(a, "→", u, "←", v) + " would be a new v-structure"
        if self.rule == 2:
            return "or else " + _path(u, "→", a, "→", v, "→", u) + " would be a cycle"
        shape = _path(a, "→", v, "←", b) if self.rule == 3 else _path(a, "→", b, "→", v)
        collider = _path(a, "→", u, "←", b if self.rule == 3 else v)
        return "or else " + shape + " would force a cycle or the new v-structure " + collider

    def row(self) -> tuple[Text, ...]:
        return _path(self.u, "→", self.v), f"rule {self.rule}", self.why

    def to_dict(self) -> dict[str, Any]:
        facts = {"edge": list(self.edge), "rule": self.rule, "nodes": list(self.others)}
        return {**facts, "why": str(self.why)}


@dataclass(frozen=True)
class ForcedMark:
    """An `edge` of a PAG that has lost its circle at `node`, since the other mark has a `flaw`."""

    edge: Edge
    node: Node
    flaw: str

    @property
    def why(self) -> Phrase:
        return Phrase(f"or else {self.flaw}")

    @property
    def end(self) -> Phrase:
        u, mark, _ = self.edge
        is_tail = ENDS[mark][self.node != u] == TAIL
        return f"{'tail' if is_tail else 'arrowhead'} at " + name(self.node)

    def row(self) -> tuple[Text, ...]:
        u, mark, v = self.edge
        return name(u) + f" {mark} " + name(v), self.end, self.why

    def to_dict(self) -> dict[str, Any]:
        return {"edge": list(self.edge), "node": self.node, "why": str(self.why)}


@dataclass(frozen=True, repr=False)
class Orientation(Result):
    """How `graph` becomes `oriented`: by the `known` arrows, then the `forced` ones in order."""

    graph: Graph
    oriented: Graph
    known: tuple[Edge, ...]
    forced: tuple[ForcedArrow | ForcedMark, ...]

    @property
    def noun(self) -> str:
        return "mark" if self.graph.kind == "pag" else "arrow"

    def blocks(self) -> Iterator[Block]:
        shown, rest = words.first(self.forced, SHOWN_ARROWS)
        if shown:
            verb = "is" if len(self.forced) == 1 else "are"
            yield Sentence(f"{words.count(len(self.forced), self.noun)} {verb} forced:")
            yield Indent([Table([each.row() for each in shown]), *more(rest)])
        else:
            yield Sentence(f"No {self.noun} is forced.")
        yield Sentence(f"The result, {self._left_open()}:")
        yield Indent([Sentence(str(self.oriented))])

    def _left_open(self) -> str:
        marks = [mark for _, mark, _ in self.oriented.edges]
        if self.graph.kind == "pag":
            left = sum(mark.count("o") for mark in marks)
            return f"with {words.count(left, 'circle')} left" if left else "a MAG"
        left = marks.count("--")
        return f"with {words.count(left, 'edge')} that can point either way" if left else "a DAG"

    def to_dict(self) -> dict[str, Any]:
        return {
            "graph": self.oriented.to_dict(),
            "known": [list(edge) for edge in self.known],
            "forced": [arrow.to_dict() for arrow in self.forced],
        }


def orient(g: GraphLike, known: GraphLike = ()) -> Graph:
    """A partly directed graph with the arrows that its own, and the `known` ones, force.

    An edge stays `--` only if it points each way in some DAG that keeps these arrows and has no
    other v-structure. `explain_orientation` gives the rule behind each arrow. In a PAG, `known`
    may have any marks, and a circle stays only if the MAGs that keep them disagree on it.

    >>> print(orient("A -> B; B -- C -- D"))
    A -> B; B -> C; C -> D
    >>> print(orient("A -- B -- C -- D", "B -> C"))
    A -- B; B -> C; C -> D
    """
    return explain_orientation(g, known).oriented


def explain_orientation(g: GraphLike, known: GraphLike = ()) -> Orientation:
    """`orient`, with the rule of Meek (1995) that forced each arrow.

    >>> print(explain_orientation("A -> B; B -- C; D -- E"))
    1 arrow is forced:
      B → C  rule 1  or else A → B ← C would be a new v-structure
    The result, with 1 edge that can point either way:
      A -> B; B -> C; D -- E
    """
    graph = kinds.require(as_graph(g), "orient")
    if graph.kind == "pag":
        return _orient_pag(graph, _known_edges(graph, as_graph(known)))
    to_dag(graph)  # the rules are sound and complete only if there is one
    pattern, names = graph._pattern(), graph.nodes
    pattern.close(range(len(names)))
    number = graph._wiring.number
    added = [(number[u], number[v]) for u, _, v in _known_edges(graph, as_graph(known))]
    for u, v in added:
        if v in pattern.undirected[u]:
            pattern.decide(u, v)
        elif v not in pattern.children[u]:
            raise _contradiction(_forced(graph, pattern), names[u], names[v])
    told = dict.fromkeys((names[u], "->", names[v]) for u, v in added)
    forced = tuple(arrow for arrow in _forced(graph, pattern) if arrow.edge not in told)
    return Orientation(graph, graph._from_pattern(pattern), tuple(told), forced)


def _forced(graph: Graph, pattern: Pattern) -> Iterator[ForcedArrow]:
    names = graph.nodes
    for u, v, rule in pattern.oriented:
        if rule:
            yield ForcedArrow(names[u], names[v], rule.number, tuple(names[k] for k in rule.nodes))


def _orient_pag(graph: Graph, known: list[Edge]) -> Orientation:
    graph._kernel  # noqa: B018 (marks that stand for no class are refused now)
    names, number = graph.nodes, graph._wiring.number
    mags = Completions(names, graph.edges)
    for edge in known:
        u, v = number[edge[0]], number[edge[2]]
        ends = zip((u, v), (v, u), ENDS[edge[1]], strict=True)
        marks = [(a, b, mark) for a, b, mark in ends if mark not in (CIRCLE, mags.marks.at[a][b])]
        if any(mags.marks.at[a][b] != CIRCLE for a, b, _ in marks):
            drawn = edge[0], graph._mark(edge[0], edge[2]), edge[2]
            cause = f"the graph has {arrows.edge_statements([drawn])[0]}"
        else:
            cause = mags.add(marks)
        if cause:
            [text] = arrows.edge_statements([edge])
            raise IndepError(f"the known edge {text} can't hold: {cause}")
    shared = list(mags.shared())
    for end, _ in shared:
        mags.marks.put(*end)
    oriented = graph.with_edges(edges_of(names, mags.marks), kind="pag")
    on = {frozenset(edge[::2]): edge for edge in oriented.edges}
    forced = (
        ForcedMark(on[frozenset((names[u], names[v]))], names[u], flaw)
        for (u, v, _), flaw in shared
    )
    return Orientation(graph, oriented, tuple(known), tuple(forced))


def _known_edges(graph: Graph, known: Graph) -> list[Edge]:
    own = dict(zip(known.nodes, resolve(known.nodes, graph._wiring.number), strict=True))
    joined = {frozenset(edge[::2]) for edge in graph.edges} if known.edges else set()
    if idle := set(known.nodes).difference(node for edge in known.edges for node in edge[::2]):
        raise IndepError(
            f"expected known arrows, as in A -> B, not just {words.names(known.ordered(idle), 8)}"
        )
    if known.latent or known.attributes:
        raise IndepError("the known arrows can't describe nodes; do that in the graph")
    for edge in known.edges:
        [text] = arrows.edge_statements([edge])
        if edge[1] != "->" and graph.kind != "pag":
            raise IndepError(f"what is known must be an arrow, as in A -> B, not {text}")
        if frozenset((own[edge[0]], own[edge[2]])) not in joined:
            raise IndepError(f"the known arrow {text} is not on an edge of the graph")
    return [(own[u], mark, own[v]) for u, mark, v in known.edges]


def _contradiction(forced: Iterator[ForcedArrow], u: Node, v: Node) -> IndepError:
    known, reverse = arrows.edge_statements([(u, "->", v), (v, "->", u)])
    causes = (f"is forced, {arrow.why}" for arrow in forced if arrow.edge == (v, "->", u))
    cause = next(causes, "is in the graph")
    return IndepError(f"the known arrow {known} can't hold: {reverse} {cause}")
