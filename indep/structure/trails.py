"""Trails: paths that may follow edges either way, with the state of each junction on them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

from indep.core import kinds
from indep.core.blocks import Block, Indent, Table, TrailLine, more
from indep.core.edges import MARKS
from indep.core.feedback import Inner
from indep.core.graph import Edge, GraphLike, Node, Nodes, as_graph
from indep.core.phrases import Phrase, Text, name, names
from indep.core.results import Listing, Result
from indep.kernel import HEAD, TAIL
from indep.structure.deepening import shortest_first
from indep.structure.question import Question
from indep.structure.roles import Status

SIGNS = {
    "->": "→", "<-": "←", "<->": "↔", "--": "—",
    "o->": "o→", "<-o": "←o", "o-o": "o—o", "o--": "o—", "--o": "—o",
}  # fmt: skip
SHOWN_NODES = 40  # the text of a longer trail leaves out its middle
# Why a junction is open or blocked. The word for a known node's status fills the gap.
REASONS = {
    "open": "not observed",
    "blocked": "blocked because it is {}",
    "in a loop": "{}, but open because the trail stays in its loop",
    "open collider": "opened because it is {}",
    "opened from below": "opened by its {} descendant ",
    "blocked collider": "blocked because neither it nor a descendant is observed",
}


@dataclass(frozen=True)
class Junction:
    """An inner node of a trail. In an undirected graph it counts as a chain.

    `status` says why the node is known, if it is; a determined one has its `parents`. For a
    collider that a known descendant opens, `descent` is the directed path to it, and `status` is
    that descendant's. Under σ-separation, a known node `in_loop` does not block.
    """

    node: Node
    kind: Literal["chain", "fork", "collider", "non-collider"]
    status: Status | None = None
    descent: tuple[Node, ...] = ()
    parents: tuple[Node, ...] = ()
    in_loop: bool = False
    directed: bool = True

    @property
    def observed(self) -> bool:
        """Whether the node is known: given, fixed, selected or determined."""
        return self.status is not None and not self.descent

    @property
    def opened_by(self) -> Node | None:
        return self.descent[-1] if self.descent else None

    @property
    def open(self) -> bool:
        if self.kind == "collider":
            return self.status is not None
        return self.status is None or self.in_loop

    @property
    def blocked(self) -> bool:
        return not self.open

    @property
    def case(self) -> str:
        """Its key in `REASONS`."""
        if self.kind != "collider":
            return "in a loop" if self.in_loop else "blocked" if self.status else "open"
        if self.descent:
            return "opened from below"
        return "open collider" if self.status else "blocked collider"

    def reason(self) -> Phrase:
        said = Phrase(REASONS[self.case].format(self.status))
        if self.descent:
            return said + name(self.opened_by)
        return said + " by " + names(self.parents, 8) if self.parents and not self.in_loop else said

    @property
    def why(self) -> str:
        return str(self.reason())

    def phrase(self, reason: Text = "") -> Phrase:
        """`fork, not observed`. Without arrows, the kind would only confuse."""
        return Phrase(f"{self.kind}, " if self.directed else "", reason or self.reason())

    def __str__(self) -> str:
        return str(self.phrase())

    def to_dict(self) -> dict[str, Any]:
        facts = ("node", "kind", "open", "observed", "status", "opened_by", "why")
        return {fact: getattr(self, fact) for fact in facts}


@dataclass(frozen=True, repr=False)
class Trail(Result):
    """A trail from x to y that repeats no node.

    In a partly directed graph its edges are those of one DAG. In a PAG they are the PAG's own, and
    its junctions are those of one MAG.
    """

    question: Question
    ports: tuple[int, ...]

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        names = self.question.graph.nodes
        return (names[self.ports[0] >> 1], *[names[port >> 1] for port in self.ports[1::2]])

    @property
    def marks(self) -> list[tuple[int, int]]:
        """For each edge, its marks at the end nearer to x and at the other."""
        return [(a & 1, b & 1) for a, b in zip(self.ports[::2], self.ports[1::2], strict=True)]

    @cached_property
    def _written(self) -> list[str]:
        """The mark of each edge, read from x."""
        graph = self.question.graph
        if graph._declared == "pag":
            return list(map(graph._mark, self.nodes, self.nodes[1:]))
        return [MARKS[marks] for marks in self.marks]

    @property
    def arrows(self) -> list[str]:
        """The sign for each edge, such as `←` or `o→`."""
        return [SIGNS[mark] for mark in self._written]

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        """The edges from x to y, each written as in the graph's `edges`."""
        edge = self.question.graph._oriented.edge
        return tuple(map(edge, self.nodes, self._written, self.nodes[1:]))

    @cached_property
    def junctions(self) -> tuple[Junction, ...]:
        return tuple(map(self._junction, range(1, len(self.nodes) - 1)))

    def _junction(self, place: int) -> Junction:
        question, graph, node = self.question, self.question.graph, self.nodes[place]
        status = question.known.get(node)
        ends = self.ports[2 * place - 1] & 1, self.ports[2 * place] & 1
        if ends == (HEAD, HEAD):
            descent = () if status else question.descent(node)
            status = question.known[descent[-1]] if descent else status
            return Junction(node, "collider", status, descent)
        before, after = self._written[place - 1 : place + 1]
        kind: Literal["chain", "fork", "non-collider"] = "fork" if ends == (TAIL, TAIL) else "chain"
        if not question.wiring.directed and not graph._declared:
            return Junction(node, "chain", status, directed=False)
        if "--" in (before, after) or before[-1] == "o" or after[0] == "o":
            kind = "non-collider"
        if status is None:
            return Junction(node, kind)
        parents = graph.ordered(graph.parents([node])) if status == "determined" else ()
        loop = graph._loops.get(node)
        beside = zip(self.nodes[place - 1 : place + 2 : 2], ends, strict=True)
        stays = loop is not None and all(
            end == HEAD or graph._loops.get(other) == loop for other, end in beside
        )
        return Junction(node, kind, status, parents=tuple(parents), in_loop=stays)

    @property
    def blockers(self) -> tuple[Junction, ...]:
        return tuple(junction for junction in self.junctions if junction.blocked)

    @property
    def known_ends(self) -> list[Node]:
        """Those of its two ends that a role makes known, so that they can learn nothing."""
        return [node for node in (self.nodes[0], self.nodes[-1]) if node in self.question.known]

    @property
    def active(self) -> bool:
        return not self.blockers and not self.known_ends

    def line(self, limit: int = SHOWN_NODES, remark: str = "") -> TrailLine:
        """`D → G ← I → S`, with the middle left out past `limit` nodes."""
        return TrailLine(self.nodes, self.arrows, limit, remark)

    def path(self, limit: int = SHOWN_NODES) -> str:
        return str(self.line(limit).phrase)

    def reasons(
        self, *, only_blockers: bool = False, why: Callable[[Junction], Text] = Junction.phrase
    ) -> list[Block]:
        """The reason at each junction, a row each."""
        junctions = self.blockers if only_blockers else self.junctions
        shown = junctions
        if len(junctions) > SHOWN_NODES:  # the ones that decide come first
            telling = [j for j in junctions if j.blocked or j.kind in ("collider", "fork")]
            telling.sort(key=lambda junction: junction.open)
            shown = tuple(telling or junctions)[:10]
        rows = [(name(junction.node), why(junction)) for junction in shown]
        rows += [
            (name(end), "blocked because " + self.question.why_known(end))
            for end in self.known_ends
        ]
        return [Table(rows), *more(len(junctions) - len(shown), "junction")]

    def blocks(self) -> list[Block]:
        state = "active" if self.active else "blocked"
        return [self.line(remark=f"  ({state})"), Indent(self.reasons())]

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": list(self.nodes),
            "edges": [list(edge) for edge in self.edges],
            "active": self.active,
            "junctions": [junction.to_dict() for junction in self.junctions],
        }


@dataclass(frozen=True, repr=False)
class Trails(Listing[Trail]):
    """The trails of a question, or only the active ones."""

    question: Question
    only_active: bool

    key = "trails"
    limit = 20

    def generate(self) -> Iterator[Trail]:
        question = self.question
        if not self.only_active:
            every = partial(question.wiring.routes, *question.sets[:2], [], [])
            return (Trail(question, ports) for ports in shortest_first(every))
        routes = shortest_first(partial(question.graph._kernel.routes, *question.searched))
        if not question.graph._loops:
            return (Trail(question, ports) for ports in routes)
        # The two halves of a split node can lie apart on a route, or one half can be an end.
        ends = {*question.x, *question.y}.difference(question.known)
        found = (trail_of(question, ports) for ports in routes)
        return (t for t in found if len(set(t.nodes[1:-1]) - ends) == len(t.nodes) - 2)

    def title(self) -> Phrase:
        kind = "Active trails " if self.only_active else "Trails "
        return kind + self.question.phrase() + member_note(self.question)

    def item_data(self, item: Trail) -> Any:
        return item.to_dict()


def member_note(question: Question) -> str:
    """Words for an answer that holds in a whole class of DAGs but shows the arrows of one."""
    if question.graph._declared == "pag":
        return ", with the circles as in one MAG of the class"
    return ", in one DAG of the class" if question.graph.partly_directed else ""


def trails(g: GraphLike, x: Nodes, y: Nodes, *, given: Nodes = ()) -> Trails:
    """Every trail from x to y, active or blocked, lazily and with polynomial delay.

    Between sets, only a trail's ends are members. The shortest come first, until some tens of
    thousands have been listed.

    >>> for trail in trails("A -> B -> D; A -> C <- D", "A", "D"):
    ...     print(trail.path(), trail.active)
    A → B → D True
    A → C ← D False
    """
    return Trails(Question.of(kinds.require(as_graph(g), "trails"), x, y, given), only_active=False)


def active_trails(g: GraphLike, x: Nodes, y: Nodes, *, given: Nodes = ()) -> Trails:
    """The trails from x to y that `given` leaves open. Blocked ones cost nothing.

    >>> [trail.nodes for trail in active_trails("A -> B -> D; A -> C <- D", "A", "D", given="C")]
    [('A', 'B', 'D'), ('A', 'C', 'D')]
    """
    return Trails(Question.of(kinds.require(as_graph(g), "trails"), x, y, given), only_active=True)


def trail_of(question: Question, ports: Sequence[int]) -> Trail:
    """The trail that a route of the kernel stands for, with the split nodes of loops made whole."""
    graph = question.graph
    if not graph._loops:
        return Trail(question, tuple(ports))
    halves, number = graph._member.nodes, graph._wiring.number
    nodes = (halves[port >> 1] for port in ports)
    whole = [
        2 * number[node.node if isinstance(node, Inner) else node] + (port & 1)
        for node, port in zip(nodes, ports, strict=True)
    ]
    edges = zip(whole[::2], whole[1::2], strict=True)
    return Trail(question, tuple(port for a, b in edges if a >> 1 != b >> 1 for port in (a, b)))


def shortest_active_trail(question: Question) -> Trail | None:
    ports = question.graph._kernel.routes(*question.searched).shortest()
    return None if ports is None else trail_of(question, ports)
