"""Background knowledge: the arrows that known arrows force, by Meek's rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from indep.core import arrows, kinds, words
from indep.core.arguments import resolve
from indep.core.blocks import Block, Indent, Sentence, Table, TrailLine, more
from indep.core.graph import Edge, Graph, GraphLike, Node, as_graph
from indep.core.orientation import Pattern
from indep.core.phrases import Phrase, name
from indep.core.results import Result
from indep.errors import IndepError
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

    def to_dict(self) -> dict[str, Any]:
        facts = {"edge": list(self.edge), "rule": self.rule, "nodes": list(self.others)}
        return {**facts, "why": str(self.why)}


@dataclass(frozen=True, repr=False)
class Orientation(Result):
    """How `graph` becomes `oriented`: by the `known` arrows, then the `forced` ones in order."""

    graph: Graph
    oriented: Graph
    known: tuple[Edge, ...]
    forced: tuple[ForcedArrow, ...]

    def blocks(self) -> Iterator[Block]:
        shown, rest = words.first(self.forced, SHOWN_ARROWS)
        if shown:
            verb = "is" if len(self.forced) == 1 else "are"
            yield Sentence(f"{words.count(len(self.forced), 'arrow')} {verb} forced:")
            rows = [(name(a.u) + " → " + name(a.v), f"rule {a.rule}", a.why) for a in shown]
            yield Indent([Table(rows), *more(rest)])
        else:
            yield Sentence("No arrow is forced.")
        left = sum(mark == "--" for _, mark, _ in self.oriented.edges)
        state = f"with {words.count(left, 'edge')} that can point either way" if left else "a DAG"
        yield from (Sentence(f"The result, {state}:"), Indent([Sentence(str(self.oriented))]))

    def to_dict(self) -> dict[str, Any]:
        return {
            "graph": self.oriented.to_dict(),
            "known": [list(edge) for edge in self.known],
            "forced": [arrow.to_dict() for arrow in self.forced],
        }


def orient(g: GraphLike, known: GraphLike = ()) -> Graph:
    """A partly directed graph with the arrows that its own, and the `known` ones, force.

    An edge stays `--` only if it points each way in some DAG that keeps these arrows and has no
    other v-structure. `explain_orientation` gives the rule behind each arrow.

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
    to_dag(graph)  # the rules are sound and complete only if there is one
    pattern, names = graph._pattern(), graph.nodes
    pattern.close(range(len(names)))
    added = _known_arrows(graph, as_graph(known))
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


def _known_arrows(graph: Graph, known: Graph) -> list[tuple[int, int]]:
    number = graph._wiring.number
    own = dict(zip(known.nodes, resolve(known.nodes, number), strict=True))
    joined = {frozenset(edge[::2]) for edge in graph.edges} if known.edges else set()
    if idle := set(known.nodes).difference(node for edge in known.edges for node in edge[::2]):
        raise IndepError(
            f"expected known arrows, as in A -> B, not just {words.names(known.ordered(idle), 8)}"
        )
    if known.latent or known.attributes:
        raise IndepError("the known arrows can't describe nodes; do that in the graph")
    for edge in known.edges:
        [text] = arrows.edge_statements([edge])
        if edge[1] != "->":
            raise IndepError(f"what is known must be an arrow, as in A -> B, not {text}")
        if frozenset((own[edge[0]], own[edge[2]])) not in joined:
            raise IndepError(f"the known arrow {text} is not on an edge of the graph")
    return [(number[own[u]], number[own[v]]) for u, _, v in known.edges]


def _contradiction(forced: Iterator[ForcedArrow], u: Node, v: Node) -> IndepError:
    known, reverse = arrows.edge_statements([(u, "->", v), (v, "->", u)])
    causes = (f"is forced, {arrow.why}" for arrow in forced if arrow.edge == (v, "->", u))
    cause = next(causes, "is in the graph")
    return IndepError(f"the known arrow {known} can't hold: {reverse} {cause}")
