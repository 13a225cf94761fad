"""Bayes-ball as Shachter (1998) plays it, move by move.

An unobserved node passes a ball from a parent to its children, and one from a child to its
parents and children. An observed node bounces a ball from a parent back to its parents, and
stops one from a child.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from indep.core import words
from indep.core.graph import MARKS, GraphLike, Node, Nodes
from indep.core.results import Result
from indep.kernel import HEAD, TAIL
from indep.structure.question import Question
from indep.structure.trails import member_note

Action = Literal["start", "pass", "bounce"]
SHOWN_MOVES = 200


@dataclass(frozen=True)
class Move:
    """The ball goes from `source` to `target`, along an edge that reads `source mark target`.

    `action` and `rule` tell what let it leave. `stop` is why it can go no further, or empty.
    """

    source: Node
    mark: str
    target: Node
    action: Action
    rule: str
    stop: str


@dataclass(frozen=True, repr=False)
class Reach(Result):
    """The nodes that a ball from x reaches, and the unobserved ones that it does not."""

    question: Question
    reachable: frozenset[Node]

    @property
    def separated(self) -> frozenset[Node]:
        question = self.question
        return frozenset(question.graph.nodes).difference(
            self.reachable, question.x, question.given
        )

    def rows(self) -> list[tuple[str, str]]:
        sets = (("reachable", self.reachable), ("separated", self.separated))
        return [(label, _listed(self.question, nodes)) for label, nodes in sets]

    def __str__(self) -> str:
        return "\n".join([f"Nodes as seen {self.question}:", *words.columns(self.rows())])

    def to_dict(self) -> dict[str, Any]:
        ordered = self.question.graph.ordered
        found = {"reachable": ordered(self.reachable), "separated": ordered(self.separated)}
        return {"x": list(self.question.x), "given": list(self.question.given), **found}


@dataclass(frozen=True, repr=False)
class BayesBall(Result):
    """One run. It records the moves that bring the ball somewhere new, or in a new way."""

    question: Question
    arrivals: tuple[tuple[int, int, int], ...]

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        sources = frozenset(self.question.x)
        return tuple(self._move(sources, *arrival) for arrival in self.arrivals)

    def _move(self, sources: frozenset[Node], came: int, left: int, arrived: int) -> Move:
        question, graph = self.question, self.question.graph._member
        source, target = graph.nodes[left >> 1], graph.nodes[arrived >> 1]
        here, there = words.name(source), words.name(target)
        action: Action
        if source in sources:
            action, rule = "start", f"the ball starts at {here}"
        elif question.is_given(source):
            action, rule = "bounce", f"{here} is observed, so the ball bounces back"
        else:
            ways = {
                (HEAD, TAIL): "passes down",
                (TAIL, HEAD): "passes up",
                (TAIL, TAIL): "turns down",
            }
            way = ways[came & 1, left & 1] if graph._wiring.directed else "passes through"
            action, rule = "pass", f"{here} is not observed, so the ball {way}"
        stop = ""
        if question.is_given(target) and arrived & 1 == TAIL:
            stop = f"{there} is observed, so it stops the ball"
        elif not question.is_given(target) and arrived & 1 == HEAD and not graph.children([target]):
            stop = f"{there} is not observed and has no child to pass to"
        return Move(source, MARKS[left & 1, arrived & 1], target, action, rule, stop)

    @cached_property
    def _visits(self) -> list[tuple[Node, int]]:
        names = self.question.graph.nodes
        return [(names[port >> 1], port & 1) for _, _, port in self.arrivals]

    @cached_property
    def reachable(self) -> frozenset[Node]:
        """The nodes that an active trail joins to x, as `reachable` gives them."""
        return frozenset(node for node, _ in self._visits).difference(self.question.given)

    @property
    def reach(self) -> Reach:
        """The outcome without the moves, to print or draw."""
        return Reach(self.question, self.reachable)

    @property
    def irrelevant(self) -> frozenset[Node]:
        """The nodes with nothing more to say about x. As in Shachter, these include `given`."""
        return self.reach.separated.union(self.question.given)

    @property
    def requisite_observations(self) -> frozenset[Node]:
        """The given nodes whose values can change P(x | given)."""
        return frozenset(node for node, _ in self._visits).intersection(self.question.given)

    @property
    def requisite_tables(self) -> frozenset[Node] | None:
        """The nodes whose tables can change P(x | given). None unless the graph is a DAG."""
        if self.question.graph.kind != "dag":
            return None
        given = frozenset(self.question.given)
        went_up = (node for node, mark in self._visits if (node in given) == (mark == HEAD))
        return frozenset(went_up).union(self.question.x)

    def __str__(self) -> str:
        moves = [
            (
                f"{step}.",
                f"{words.name(move.source)} to {words.name(move.target)}",
                "; ".join(filter(None, (move.rule, move.stop))),
            )
            for step, move in enumerate(self.moves[:SHOWN_MOVES], 1)
        ]
        lines = words.columns(moves) or ["  The ball has nowhere to go."]
        if rest := len(self.moves) - len(moves):
            lines.append(f"  … and {words.count(rest, 'more move')}")
        needed = {"observations": self.requisite_observations, "tables": self.requisite_tables}
        rows = self.reach.rows() + [
            (f"requisite {noun}", _listed(self.question, nodes))
            for noun, nodes in needed.items()
            if nodes is not None
        ]
        title = f"Bayes-ball {self.question}{member_note(self.question)}:"
        return "\n".join([title, *lines, "", *words.columns(rows)])

    def to_dict(self) -> dict[str, Any]:
        ordered, tables = self.question.graph.ordered, self.requisite_tables
        return {
            **self.reach.to_dict(),
            "irrelevant": ordered(self.irrelevant),
            "requisite_observations": ordered(self.requisite_observations),
            "requisite_tables": None if tables is None else ordered(tables),
            "moves": [dict(vars(move)) for move in self.moves],
        }


def _listed(question: Question, nodes: frozenset[Node]) -> str:
    return words.names(question.graph.ordered(nodes)) or "(none)"


def bayes_ball(g: GraphLike, x: Nodes, *, given: Nodes = ()) -> BayesBall:
    """Roll a ball from x and record each move with its rule. Linear time.

    >>> run = bayes_ball("D -> G <- I -> S; G -> L", "D", given="L")
    >>> run.moves[2].rule
    'L is observed, so the ball bounces back'
    >>> sorted(run.requisite_tables)
    ['D', 'G', 'I', 'L']
    """
    question = Question.of(g, x, (), given)
    xs, _, zs = question.sets
    return BayesBall(question, tuple(question.graph._kernel.moves(xs, zs)))
