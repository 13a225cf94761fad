"""Trails: paths that may follow edges either way, with the state of each junction on them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

from indep.core import words
from indep.core.graph import MARKS, Edge, GraphLike, Node, Nodes
from indep.core.results import Listing, Result
from indep.kernel import HEAD, TAIL
from indep.structure.deepening import shortest_first
from indep.structure.question import Question

ARROWS = {(TAIL, HEAD): "→", (HEAD, TAIL): "←", (HEAD, HEAD): "↔", (TAIL, TAIL): "—"}
SHOWN_NODES = 40  # the text of a longer trail leaves out its middle


@dataclass(frozen=True)
class Junction:
    """An inner node of a trail. Between `--` edges it counts as a chain.

    For a collider that an observed descendant opens, `descent` is the directed path to it.
    """

    node: Node
    kind: Literal["chain", "fork", "collider"]
    observed: bool
    descent: tuple[Node, ...] = ()

    @property
    def opened_by(self) -> Node | None:
        return self.descent[-1] if self.descent else None

    @property
    def open(self) -> bool:
        if self.kind == "collider":
            return self.observed or bool(self.descent)
        return not self.observed

    @property
    def blocked(self) -> bool:
        return not self.open

    @property
    def why(self) -> str:
        if self.descent:
            return f"opened by its observed descendant {words.name(self.opened_by)}"
        if self.kind == "collider":
            if self.observed:
                return "opened because it is observed"
            return "blocked because neither it nor a descendant is observed"
        return "blocked because it is observed" if self.observed else "not observed"

    def __str__(self) -> str:
        return f"{self.kind}, {self.why}"

    def to_dict(self) -> dict[str, Any]:
        facts = ("node", "kind", "open", "observed", "opened_by", "why")
        return {fact: getattr(self, fact) for fact in facts}


@dataclass(frozen=True, repr=False)
class Trail(Result):
    """A trail from x to y that repeats no node.

    In a partly directed graph its edges are those of the DAG `question.graph._member`.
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
    def edges(self) -> tuple[Edge, ...]:
        """The edges from x to y, each written as in the graph's `edges`."""
        graph = self.question.graph._member
        steps = zip(self.nodes, self.marks, self.nodes[1:], strict=False)
        return tuple(graph.edge(u, MARKS[marks], v) for u, marks, v in steps)

    @cached_property
    def junctions(self) -> tuple[Junction, ...]:
        found = []
        for node, a, b in zip(self.nodes[1:-1], self.ports[1:-1:2], self.ports[2::2], strict=True):
            observed, heads = self.question.is_given(node), (a & 1) + (b & 1)
            if heads == 2:
                descent = () if observed else self.question.descent(node)
                found.append(Junction(node, "collider", observed, descent))
            else:
                fork = heads == 0 and self.question.graph._kernel.directed
                found.append(Junction(node, "fork" if fork else "chain", observed))
        return tuple(found)

    @property
    def blockers(self) -> tuple[Junction, ...]:
        return tuple(junction for junction in self.junctions if junction.blocked)

    @property
    def active(self) -> bool:
        return not self.blockers

    def path(self, limit: int = SHOWN_NODES) -> str:
        """`D → G ← I → S`, with the middle left out past `limit` nodes."""
        steps = [words.name(self.nodes[0])]
        steps += (
            f"{ARROWS[marks]} {words.name(node)}"
            for marks, node in zip(self.marks, self.nodes[1:], strict=True)
        )
        if len(steps) > limit:
            steps[limit // 2 : -(limit // 2)] = [f"… ({len(steps) - limit // 2 * 2:,} more) …"]
        return " ".join(steps)

    def lines(
        self, indent: str = "", *, only_blockers: bool = False, why: Callable[[Junction], str] = str
    ) -> list[str]:
        """The reason at each junction, a line each."""
        junctions = self.blockers if only_blockers else self.junctions
        shown = junctions
        if len(junctions) > SHOWN_NODES:  # the ones that decide come first
            telling = [j for j in junctions if j.blocked or j.kind == "collider"]
            shown = tuple(telling or junctions)[:10]
        lines = words.columns([(words.name(j.node), why(j)) for j in shown], indent)
        if rest := len(junctions) - len(shown):
            lines.append(f"{indent}… and {words.count(rest, 'more junction')}")
        return lines

    def __str__(self) -> str:
        state = "active" if self.active else "blocked"
        return "\n".join([f"{self.path()}  ({state})", *self.lines("  ")])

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
        x, y, given = self.question.sets
        kernel = self.question.graph._kernel
        routes = partial(kernel.routes, x, y, *((given,) if self.only_active else ([], [])))
        return (Trail(self.question, ports) for ports in shortest_first(routes))

    def title(self) -> str:
        kind = "Active trails" if self.only_active else "Trails"
        return f"{kind} {self.question}{member_note(self.question)}"

    def item_data(self, item: Trail) -> Any:
        return item.to_dict()


def member_note(question: Question) -> str:
    """Words for an answer that holds in a whole class of DAGs but shows the arrows of one."""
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
    return Trails(Question.of(g, x, y, given), only_active=False)


def active_trails(g: GraphLike, x: Nodes, y: Nodes, *, given: Nodes = ()) -> Trails:
    """The trails from x to y that `given` leaves open. Blocked ones cost nothing.

    >>> [trail.nodes for trail in active_trails("A -> B -> D; A -> C <- D", "A", "D", given="C")]
    [('A', 'B', 'D'), ('A', 'C', 'D')]
    """
    return Trails(Question.of(g, x, y, given), only_active=True)


def shortest_active_trail(question: Question) -> Trail | None:
    ports = question.graph._kernel.routes(*question.sets).shortest()
    return None if ports is None else Trail(question, tuple(ports))
