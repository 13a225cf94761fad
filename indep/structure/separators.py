"""Separators: what to condition on (van der Zander, Liśkiewicz and Textor, 2019).

If any set separates x from y, one among their ancestors does. A separator is *minimal* if no
node can be dropped from it, and *smallest* if no separator has fewer nodes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from indep import limits
from indep.core import kinds
from indep.core.blocks import Block, Indent, Sentence, lead
from indep.core.claim import Claim
from indep.core.edges import MARKS
from indep.core.graph import Graph, GraphLike, Node, Nodes, as_graph
from indep.core.phrases import Phrase, braced, join, name, names
from indep.core.results import Listing, Verdict
from indep.errors import IndepError
from indep.structure import roles
from indep.structure.cuts import smallest_cut
from indep.structure.question import Question
from indep.structure.trails import Junction, Trail, shortest_active_trail

_Branch = tuple[list[Node], set[Node]]  # the nodes on the side of x, and those pinned in the set


def separator_title(
    x: Sequence[Node], y: Sequence[Node], include: Sequence[Node], exclude: Sequence[Node]
) -> Phrase:
    """What is sought, as in "A from B, with C, without D"."""
    text = join(" from ", (names(side, 12) or "{}" for side in (x, y)))
    for word, nodes in (("with", include), ("without", exclude)):
        text += f", {word} " + names(nodes, 12) if nodes else ""
    return text


@dataclass(frozen=True)
class Constraints:
    """A search for separators. They hold `question.given`, and none of `barred`."""

    question: Question
    barred: frozenset[Node]

    @classmethod
    def of(cls, g: GraphLike, x: Nodes, y: Nodes, include: Nodes, exclude: Nodes) -> "Constraints":
        question = Question.of(g, x, y, include)
        excluded = frozenset(question.graph.ordered(() if exclude is None else exclude))
        if both := [node for node in question.given if node in excluded]:
            raise IndepError(f"{names(both)} can't be both included and excluded")
        return cls(question, excluded | question.graph.latent.difference(question.given))

    def minimal(self) -> list[Node] | None:
        return roles.separator(self.question.graph, *self.question.sets, self.barred)

    @cached_property
    def _determining(self) -> list[Node] | None:
        return roles.determining(self.question.graph, *self.question.sets, self.barred)

    @cached_property
    def _hidden(self) -> frozenset[Node]:
        """What the search may not observe, the inner halves of split nodes included."""
        graph = self.question.graph
        return (self.barred | graph._member.latent - graph.latent).difference(self.question.known)

    def _own(self, found: list[Node]) -> list[Node]:
        """A separator of the search's, without the nodes that are known by their roles."""
        question = self.question
        if not question.graph._has_roles:
            return found
        return question.graph.ordered([*question.given, *roles.unknown(found, question.known)])

    def smallest(self) -> list[Node] | None:
        found = self.minimal()
        if found is None or len(found) <= len(self.question.given) + 1:
            return found
        if self._determining is not None:  # as hard as covering a set
            return min(self._branching(self._determining, most=len(found)), key=len)
        member = self.question.graph._member
        x, y, known = map(tuple, self.question.searched)
        return self._own(smallest_cut(Question(member, x, y, known), self._hidden))

    def every_minimal(self) -> Iterator[list[Node]]:
        if self._determining is not None:
            return self._branching(self._determining)
        return map(self._own, self._pushing())

    def _pushing(self) -> Iterator[list[Node]]:
        """Takata's (2010) listing: push each node of a separator over to x's side in turn."""
        kernel, (x, y, known) = self.question.graph._kernel, self.question.searched

        def branches(side: list[Node], pinned: set[Node], free: list[Node]) -> Iterator[_Branch]:
            for node in free:
                yield [*side, node], pinned
                pinned.add(node)

        # A neighbour of y can't be pushed, so it is in every separator that lies further on.
        beside_y = {
            kernel.names[other]
            for node in kernel.numbers(y)
            for marks in MARKS
            for other in kernel.linked(node, *marks)
        }
        stack: list[Iterator[_Branch]] = [iter([(x, set(known))])]
        while stack:
            if (branch := next(stack[-1], None)) is None:
                stack.pop()
                continue
            side, pinned = branch
            found = kernel.separator(side, y, known, self._hidden)
            if found is not None and pinned.issubset(found):
                yield found
                free = [node for node in found if node not in pinned and node not in beside_y]
                stack.append(branches(side, set(pinned), free))

    def _branching(self, choices: list[Node], most: int | None = None) -> Iterator[list[Node]]:
        """With deterministic nodes: find a separator, then bar each of its nodes in turn.

        With `most`, only separators of up to that many nodes are sought.
        """
        graph, (x, y, include) = self.question.graph, self.question.sets

        def enough(nodes: list[Node]) -> bool:
            return roles.separated(graph, x, y, include + nodes)

        stack: list[tuple[list[Node], list[Node]]] = [([], choices)]
        fruitless = 0
        while stack:
            limits.DETERMINISTIC_BRANCHES.check(fruitless := fruitless + 1)
            pinned, allowed = stack.pop()
            if most is not None and len(include) + len(pinned) > most:
                continue
            free = roles.pruned(allowed, lambda nodes: enough(pinned + nodes))  # noqa: B023
            if free is None:
                continue
            found = pinned + free
            if not any(enough(roles.unknown(found, [node])) for node in pinned):
                yield graph.ordered(include + found)
                if most is None:
                    fruitless = 0
                else:
                    most = min(most, len(include) + len(found) - 1)
            for k in reversed(range(len(free))):
                stack.append((pinned + free[:k], roles.unknown(allowed, set(free[: k + 1]))))

    @cached_property
    def obstacle(self) -> Trail | None:
        """If there is no separator: a trail that stays active given all the ancestors allowed."""
        question, graph = self.question, self.question.graph
        near = question.wiring.anterior([*question.x, *question.y, *question.known])
        allowed = frozenset(near).difference(self.barred, question.x, question.y)
        return shortest_active_trail(Question.of(graph, *question.sets[:2], allowed))

    def title(self) -> Phrase:
        question = self.question
        excluded = question.graph.ordered(self.barred - question.graph.latent)
        return separator_title(question.x, question.y, question.given, excluded)

    def why_none(self) -> list[Block]:
        trail = self.obstacle
        if trail is None:
            return []
        if trail.junctions:
            reasons = trail.reasons(why=lambda junction: junction.phrase(self.excuse(junction)))
            return [Sentence("This trail stands in the way:"), Indent([trail.line(), *reasons])]
        graph, (u, mark, v) = self.question.graph, trail.edges[0]
        mark = "--" if graph.partly_directed and v not in graph.children([u]) else mark
        return [Sentence("They are joined by the edge " + name(u) + f" {mark} " + name(v) + ".")]

    def excuse(self, junction: Junction) -> str:
        """Why no set can block the `obstacle` there."""
        if junction.in_loop:
            return "open even if observed, because the trail stays in its loop"
        if junction.kind != "collider":
            return "latent" if junction.node in self.question.graph.latent else "excluded"
        if descent := self.question.descent(junction.node):
            status = self.question.known[descent[-1]]
            return "opened by " + (
                "what must be included" if status == "observed" else f"what is {status}"
            )
        return "opened if it or a descendant is observed; if not, a trail runs through those"

    def notes(self) -> list[Block]:
        """Between an exposure and an outcome, people want an adjustment set."""
        graph, x, y = self.question.graph, set(self.question.x), set(self.question.y)
        exposures, outcomes = map(graph._flagged, ("exposure", "outcome"))
        if all(a.isdisjoint(exposures) or b.isdisjoint(outcomes) for a, b in ((x, y), (y, x))):
            return []
        return [
            Sentence(
                "A separator blocks the causal trails too. For what to adjust for, use "
                "indep adjust, or adjustment_set in Python."
            )
        ]


@dataclass(frozen=True, repr=False)
class Separator(Verdict):
    """Whether a separator exists. If so it is `nodes`, and `claim` is the independence it gives."""

    holds: bool
    constraints: Constraints
    nodes: frozenset[Node] | None
    smallest: bool

    @property
    def witness(self) -> Trail | None:
        """The trail that rules a separator out."""
        return None if self.holds else self.constraints.obstacle

    def _title(self) -> Phrase:
        return self.constraints.title()

    def _notes(self) -> list[Block]:
        return self.constraints.notes()

    def _in_order(self) -> list[Node]:
        return self.constraints.question.graph.ordered(self.nodes or ())

    def blocks(self) -> list[Block]:
        title, notes = self._title(), self._notes()
        if self.nodes is None:
            return lead("No set separates " + title + ". ", self.constraints.why_none()) + notes
        if not self.nodes:
            return [
                Sentence("The empty set separates " + title + ": condition on nothing."),
                *notes,
            ]
        opening = f"A {'smallest' if self.smallest else 'minimal'} set that separates "
        return [Sentence(opening + title + ": " + braced(self._in_order())), *notes]

    def evidence(self) -> dict[str, Any]:
        return {
            "separator": None if self.nodes is None else self._in_order(),
            "witness": self.witness.to_dict() if self.witness else None,
        }


@dataclass(frozen=True, repr=False)
class Separators(Listing[frozenset[Node]]):
    constraints: Constraints

    key = "separators"

    @property
    def holds(self) -> bool:
        """Whether there is any."""
        return self.constraints.minimal() is not None

    def to_dict(self) -> dict[str, Any]:
        return {"holds": self.holds, **super().to_dict()}

    def generate(self) -> Iterator[frozenset[Node]]:
        return map(frozenset, self.constraints.every_minimal())

    def title(self) -> Phrase:
        return "Minimal sets that separate " + self.constraints.title()

    def blocks(self) -> list[Block]:
        return [*super().blocks(), *self.constraints.notes()]

    def item_data(self, item: frozenset[Node]) -> Any:
        return self.constraints.question.graph.ordered(item)

    def item_blocks(self, item: frozenset[Node]) -> list[Block]:
        return [Sentence(braced(self.item_data(item)) if item else "{} (the empty set)")]

    def when_empty(self) -> list[Block]:
        return lead("None exists. ", self.constraints.why_none())


def explain_separator(
    graph: Graph, x: Nodes, y: Nodes, smallest: bool, include: Nodes, exclude: Nodes
) -> Separator:
    constraints = Constraints.of(graph, x, y, include, exclude)
    found = constraints.smallest() if smallest else constraints.minimal()
    if found is None:
        return Separator(False, None, constraints, None, smallest)
    xs, ys, _ = constraints.question.sets
    claim = Claim(xs, ys, found) if xs and ys else None
    return Separator(True, claim, constraints, frozenset(found), smallest)


def separators(
    g: GraphLike, x: Nodes, y: Nodes, *, include: Nodes = (), exclude: Nodes = ()
) -> Separators:
    """Every minimal separator, lazily and with polynomial delay.

    >>> [sorted(nodes) for nodes in separators("A -> B -> C -> D", "A", "D")]
    [['B'], ['C']]
    """
    return Separators(
        Constraints.of(kinds.require(as_graph(g), "separators"), x, y, include, exclude)
    )
