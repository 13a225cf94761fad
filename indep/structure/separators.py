"""Separators: what to condition on (van der Zander, Liśkiewicz and Textor, 2019).

If any set separates x from y, one among their ancestors does. A separator is *minimal* if no
node can be dropped from it, and *smallest* if no separator has fewer nodes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from indep.core import words
from indep.core.blocks import Block, Sentence
from indep.core.claim import Claim
from indep.core.graph import GraphLike, Node, Nodes, as_graph
from indep.core.results import Listing, Verdict
from indep.errors import IndepError
from indep.kernel import HEAD
from indep.structure.cuts import smallest_cut
from indep.structure.question import Question
from indep.structure.trails import Trail, shortest_active_trail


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
            raise IndepError(f"{words.names(both)} can't be both included and excluded")
        return cls(question, excluded | question.graph.latent.difference(question.given))

    def minimal(self, more_sources: tuple[Node, ...] = ()) -> list[Node] | None:
        x, y, include = self.question.sets
        return self.question.graph._kernel.separator([*x, *more_sources], y, include, self.barred)

    def smallest(self) -> list[Node] | None:
        found = self.minimal()
        if found is None or len(found) <= len(self.question.given) + 1:
            return found
        return smallest_cut(self.question, self.barred)

    def every_minimal(self) -> Iterator[list[Node]]:
        """Takata's (2010) listing: push each node of a separator over to x's side in turn."""
        stack: list[tuple[tuple[Node, ...], frozenset[Node]]] = [
            ((), frozenset(self.question.given))
        ]
        while stack:
            pushed, pinned = stack.pop()
            found = self.minimal(pushed)
            if found is None or not pinned.issubset(found):
                continue
            yield found
            free = [node for node in found if node not in pinned]
            stack += (
                ((*pushed, free[k]), pinned.union(free[:k])) for k in reversed(range(len(free)))
            )

    @cached_property
    def obstacle(self) -> Trail | None:
        """If there is no separator: a trail that stays active given all the ancestors allowed."""
        graph, (x, y, include) = self.question.graph, self.question.sets
        near = (
            graph._kernel.lineage(x + y + include, HEAD) if graph._kernel.directed else graph.nodes
        )
        allowed = frozenset(near).difference(self.barred, x, y)
        return shortest_active_trail(Question.of(graph, x, y, allowed))

    def title(self) -> str:
        question = self.question
        text = " from ".join(words.names(side, 12) or "{}" for side in (question.x, question.y))
        excluded = question.graph.ordered(self.barred - question.graph.latent)
        for word, nodes in (("with", question.given), ("without", excluded)):
            text += f", {word} {words.names(nodes, 12)}" if nodes else ""
        return text

    def why_none(self) -> str:
        trail = self.obstacle
        if trail is None:
            return ""
        if not trail.junctions:
            u, mark, v = self.question.graph._member.edge(*trail.edges[0])
            mark = "--" if v not in self.question.graph.children([u]) and mark == "->" else mark
            return f"They are joined by the edge {words.name(u)} {mark} {words.name(v)}."
        lines = trail.lines("  ", why=lambda j: f"{j.kind}, {self._excuse(j.node, j.kind)}")
        return "\n".join(["This trail stands in the way:", f"  {trail.path()}", *lines])

    def _excuse(self, node: Node, kind: str) -> str:
        if kind != "collider":
            return "latent" if node in self.question.graph.latent else "excluded"
        if self.question.descent(node):
            return "opened by what must be included"
        return "opened if it or a descendant is observed; if not, a trail runs through those"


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

    def __str__(self) -> str:
        title = self.constraints.title()
        if self.nodes is None:
            return f"No set separates {title}. {self.constraints.why_none()}"
        if not self.nodes:
            return f"The empty set separates {title}: condition on nothing."
        found = words.braced(self.constraints.question.graph.ordered(self.nodes))
        return f"A {'smallest' if self.smallest else 'minimal'} set that separates {title}: {found}"

    def evidence(self) -> dict[str, Any]:
        graph = self.constraints.question.graph
        return {
            "separator": None if self.nodes is None else graph.ordered(self.nodes),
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

    def title(self) -> str:
        return f"Minimal sets that separate {self.constraints.title()}"

    def item_data(self, item: frozenset[Node]) -> Any:
        return self.constraints.question.graph.ordered(item)

    def item_blocks(self, item: frozenset[Node]) -> list[Block]:
        return [Sentence(words.braced(self.item_data(item)) + " (the empty set)" * (not item))]

    def when_empty(self) -> list[Block]:
        return list(map(Sentence, f"None exists. {self.constraints.why_none()}".split("\n")))


def separator(
    g: GraphLike,
    x: Nodes,
    y: Nodes,
    smallest: bool = False,
    *,
    include: Nodes = (),
    exclude: Nodes = (),
) -> frozenset[Node] | None:
    """A minimal set of observed nodes that separates x from y, or None if there is none.

    It holds `include` and avoids `exclude`. Linear time; `smallest` costs a maximum flow.

    >>> sorted(separator("A -> B -> C -> D", "A", "D"))
    ['B']
    >>> separator("A -> B <- C", "A", "C"), separator("A -> B", "A", "B")
    (frozenset(), None)
    """
    if smallest or type(include) is not tuple or type(exclude) is not tuple or include or exclude:
        return explain_separator(g, x, y, smallest, include=include, exclude=exclude).nodes
    graph = as_graph(g)  # the usual call costs less than checking its constraints would
    found = graph._kernel.separator(x, y, (), graph.latent)
    return None if found is None else frozenset(found)


def explain_separator(
    g: GraphLike,
    x: Nodes,
    y: Nodes,
    smallest: bool = False,
    *,
    include: Nodes = (),
    exclude: Nodes = (),
) -> Separator:
    """`separator` in words, with the reason when there is none.

    >>> print(explain_separator("A <- U -> B; U [latent]", "A", "B"))
    No set separates A from B. This trail stands in the way:
      A ← U → B
      U  fork, latent
    """
    constraints = Constraints.of(g, x, y, include, exclude)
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
    return Separators(Constraints.of(g, x, y, include, exclude))
