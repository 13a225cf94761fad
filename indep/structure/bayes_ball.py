"""Bayes-ball as Shachter (1998) plays it, move by move.

An unobserved node passes a ball from a parent to its children, and one from a child to its
parents and children. An observed node bounces a ball from a parent back to its parents, and
stops one from a child. A fixed, selected or determined node acts as an observed one.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from indep.core import kinds
from indep.core.blocks import Block, Indent, Sentence, Table, more
from indep.core.edges import MARKS
from indep.core.graph import GraphLike, Node, Nodes, as_graph
from indep.core.phrases import Phrase, Text, join, name, names
from indep.core.results import Result
from indep.kernel import HEAD, TAIL
from indep.structure.question import Question
from indep.structure.trails import member_note

Action = Literal["start", "pass", "bounce"]
SHOWN_MOVES = 200


@dataclass(frozen=True)
class Move:
    """The ball goes from `source` to `target`, along an edge that reads `source mark target`.

    `action` and `leaving` tell what let it leave. `stopping` is why it can go no further, or empty.
    """

    source: Node
    mark: str
    target: Node
    action: Action
    leaving: Phrase
    stopping: Phrase

    @property
    def rule(self) -> str:
        return str(self.leaving)

    @property
    def stop(self) -> str:
        return str(self.stopping)

    def to_dict(self) -> dict[str, Any]:
        facts = ("source", "mark", "target", "action", "rule", "stop")
        return {fact: getattr(self, fact) for fact in facts}


@dataclass(frozen=True, repr=False)
class Reach(Result):
    """The nodes that a ball from x reaches, and the unobserved ones that it does not."""

    question: Question
    reachable: frozenset[Node]

    @property
    def separated(self) -> frozenset[Node]:
        question = self.question
        return frozenset(question.graph.nodes).difference(
            self.reachable, question.x, question.given, question.graph._constants
        )

    def rows(self) -> list[tuple[Text, Text]]:
        sets = (("reachable", self.reachable), ("separated", self.separated))
        return [(label, _listed(self.question, nodes)) for label, nodes in sets]

    def blocks(self) -> list[Block]:
        return [
            Sentence("Nodes as seen " + self.question.phrase() + ":"),
            Indent([Table(self.rows())]),
        ]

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
        action: Action
        if source in sources:
            action, rule = "start", "the ball starts at " + name(source)
        elif question.is_given(source):
            action, rule = "bounce", question.why_known(source) + ", so the ball bounces back"
        else:
            ways = {
                (HEAD, TAIL): "passes down",
                (TAIL, HEAD): "passes up",
                (TAIL, TAIL): "turns down",
            }
            way = "passes through" if graph._wiring.undirected else ways[came & 1, left & 1]
            action, rule = "pass", name(source) + f" is not observed, so the ball {way}"
        stop = Phrase()
        if question.is_given(target) and arrived & 1 == TAIL:
            stop = question.why_known(target) + ", so it stops the ball"
        elif not question.is_given(target) and arrived & 1 == HEAD and not graph.children([target]):
            stop = name(target) + " is not observed and has no child to pass to"
        mark = MARKS[left & 1, arrived & 1]
        if question.graph._declared == "pag":
            mark = question.graph._mark(source, target)
        return Move(source, mark, target, action, rule, stop)

    @cached_property
    def _determined(self) -> frozenset[Node]:
        """The determined nodes whose values count: those visited, and those that determine them."""
        question, visited = self.question, (node for node, _ in self._visits)
        found = [n for n in {*visited, *question.x} if question.known.get(n) == "determined"]
        seen = set(found)
        for node in found:
            above = question.graph.parents([node]) - seen
            seen |= above
            found += (parent for parent in above if question.known[parent] == "determined")
        return frozenset(found)

    @cached_property
    def _visits(self) -> list[tuple[Node, int]]:
        names = self.question.graph.nodes
        return [(names[port >> 1], port & 1) for _, _, port in self.arrivals]

    @cached_property
    def reachable(self) -> frozenset[Node]:
        """The nodes that an active trail joins to x, as `reachable` gives them."""
        return frozenset(node for node, _ in self._visits).difference(self.question.known)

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
        needed = self.question.graph.parents(self._determined).union(n for n, _ in self._visits)
        return needed.intersection(self.question.given)

    @property
    def requisite_tables(self) -> frozenset[Node] | None:
        """The nodes whose tables can change P(x | given). None unless the graph is a DAG."""
        if self.question.graph.kind != "dag":
            return None
        question, known = self.question, self.question.known
        went_up = (node for node, mark in self._visits if (node in known) == (mark == HEAD))
        return self._determined.union(went_up, question.searched[0]) - question.graph.fixed

    def blocks(self) -> list[Block]:
        question = self.question
        moves = [
            (
                f"{step}.",
                name(move.source) + " to " + name(move.target),
                join("; ", filter(None, (move.leaving, move.stopping))),
            )
            for step, move in enumerate(self.moves[:SHOWN_MOVES], 1)
        ]
        played = [
            *(
                Sentence(question.why_known(n) + ", so no ball starts there.")
                for n in question.x
                if n in question.known
            ),
            Table(moves) if moves else Sentence("The ball has nowhere to go."),
            *more(len(self.moves) - len(moves), "move"),
        ]
        needed = {"observations": self.requisite_observations, "tables": self.requisite_tables}
        rows = self.reach.rows() + [
            (f"requisite {noun}", _listed(question, nodes))
            for noun, nodes in needed.items()
            if nodes is not None
        ]
        title = "Bayes-ball " + question.phrase() + f"{member_note(question)}:"
        return [Sentence(title), Indent([*played, Sentence(), Table(rows)])]

    def to_dict(self) -> dict[str, Any]:
        ordered, tables = self.question.graph.ordered, self.requisite_tables
        return {
            **self.reach.to_dict(),
            "irrelevant": ordered(self.irrelevant),
            "requisite_observations": ordered(self.requisite_observations),
            "requisite_tables": None if tables is None else ordered(tables),
            "moves": [move.to_dict() for move in self.moves],
        }


def _listed(question: Question, nodes: frozenset[Node]) -> Text:
    return names(question.graph.ordered(nodes)) or "(none)"


def bayes_ball(g: GraphLike, x: Nodes, *, given: Nodes = ()) -> BayesBall:
    """Roll a ball from x and record each move with its rule. Linear time.

    >>> run = bayes_ball("D -> G <- I -> S; G -> L", "D", given="L")
    >>> run.moves[2].rule
    'L is observed, so the ball bounces back'
    >>> sorted(run.requisite_tables)
    ['D', 'G', 'I', 'L']
    """
    question = Question.of(kinds.require(as_graph(g), "bayes_ball"), x, (), given)
    xs, _, zs = question.searched
    return BayesBall(question, tuple(question.graph._kernel.moves(xs, zs)))
