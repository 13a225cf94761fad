"""Markov blankets: the smallest set of observed nodes that shields x from all the others."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from indep.core import words
from indep.core.blocks import Block, Indent, Sentence, Table
from indep.core.claim import Claim
from indep.core.graph import Graph, Node, Nodes
from indep.core.phrases import Phrase, children, name, names
from indep.core.results import Result
from indep.structure import roles
from indep.structure.question import Question
from indep.structure.trails import Trail, shortest_active_trail

Role = Literal["parent", "child", "neighbour", "confounded", "co-parent", "linked"]
TRAILS_SHOWN = 100  # each costs a search, and can be as long as the blanket


@dataclass(frozen=True)
class Member:
    """A node of a blanket. A co-parent has the `children` that it shares with x.

    A `confounded` node is joined to x by `<->`. A `linked` one is reached only through latent
    nodes, `<->` edges or a loop. The first hundred of those have their `trail`.
    """

    node: Node
    role: Role
    children: tuple[Node, ...] = ()
    trail: Trail | None = None

    def phrase(self) -> Phrase:
        if self.trail:
            return "linked by " + self.trail.line().phrase
        return Phrase(self.role, ", shares " + children(self.children) if self.children else "")

    def __str__(self) -> str:
        return str(self.phrase())


@dataclass(frozen=True, repr=False)
class Blanket(Result):
    """The blanket of x, with the role of each member."""

    graph: Graph
    x: tuple[Node, ...]
    members: tuple[Member, ...]

    @property
    def nodes(self) -> frozenset[Node]:
        return frozenset(self.roles)

    @property
    def roles(self) -> dict[Node, Role]:
        return {member.node: member.role for member in self.members}

    @property
    def claim(self) -> Claim | None:
        """x ⊥ the rest | the blanket, or None if no other node is left."""
        inside = self.nodes.union(self.x, roles.known(self.graph))
        rest = tuple(node for node in self.graph.observed if node not in inside)
        return Claim.trusted((self.x, rest, tuple(self.roles))) if rest and self.x else None

    def _member_blocks(self, counted: bool = True) -> list[Block]:
        """The title and the table. Names that stand for many copies can't be `counted`."""
        title = "The Markov blanket of " + (names(self.x, 12) or "{}")
        title += " among the observed nodes" if self.graph.latent else ""
        rows = [(name(member.node), member.phrase()) for member in self.members]
        size = f" has {words.count(len(rows), 'node')}:" if rows else " is empty."
        return [Sentence(title + (size if counted else " is:")), Indent([Table(rows)])]

    def blocks(self) -> list[Block]:
        found = self._member_blocks()
        known = roles.known(self.graph, self.roles)
        settled = [node for node in self.x if node in known]
        near = self.graph.ordered(
            self.graph.neighbors(list(self.x)).intersection(known) - self.nodes
        )
        for node in (settled or near)[:8]:
            outcome = ", so nothing else matters to it." if settled else ", so it is left out."
            found.append(Sentence(roles.why_known(self.graph, node, known[node]) + outcome))
        if claim := self.claim:
            found.append(Sentence("So " + claim.phrase(12)))
        elif self.x:
            found.append(Sentence("No node is outside it."))
        return found

    def to_dict(self) -> dict[str, Any]:
        members = [{"node": m.node, "role": m.role, "reason": str(m)} for m in self.members]
        return {"x": list(self.x), "blanket": list(self.roles), "members": members}


def markov_blanket(graph: Graph, x: Nodes) -> frozenset[Node]:
    if not graph._has_roles:
        return graph._kernel.blanket(x, graph._member.latent)
    constant = roles.known(graph)
    xs, hidden = (
        roles.unknown(graph.ordered(x), constant),
        graph._member.latent.difference(constant),
    )
    found = graph._kernel.blanket(xs, hidden).difference(constant)
    if graph.deterministic.isdisjoint([*xs, *found, *hidden]):
        return found
    others = roles.unknown(graph.observed, set(xs))

    def shields(nodes: list[Node]) -> bool:
        return roles.separated(graph, xs, roles.unknown(others, set(nodes)), nodes)

    # A deterministic node is dropped before the nodes that determine it.
    nodes = sorted(graph.ordered(found), key=lambda node: node not in graph.deterministic)
    needed = roles.met_by(graph, xs, roles.known(graph, nodes)) - graph.deterministic
    return frozenset(roles.pruned(nodes, shields, needed) or ())


def explain_blanket(graph: Graph, x: Nodes) -> Blanket:
    xs = graph.ordered(x)
    blanket = graph.ordered(markov_blanket(graph, xs))
    below = graph.children(xs) - (graph.latent - graph.selected)
    adjacent: dict[Role, frozenset[Node]] = {
        "parent": graph.parents(xs),
        "child": below,
        "confounded": graph.spouses(xs),
        "neighbour": graph.neighbors(xs),
    }
    members, linked = [], 0
    for node in blanket:
        if role := next((role for role, nodes in adjacent.items() if node in nodes), None):
            members.append(Member(node, role))
        elif shared := graph.children([node]) & below:
            members.append(Member(node, "co-parent", tuple(graph.ordered(shared))))
        elif (linked := linked + 1) > TRAILS_SHOWN:
            members.append(Member(node, "linked"))
        else:
            question = Question(graph, tuple(xs), (node,), tuple(roles.unknown(blanket, [node])))
            trail = shortest_active_trail(replace(question))  # the copy keeps the search's tables
            trail = trail and replace(trail, question=question)
            members.append(Member(node, "linked", trail=trail))
    return Blanket(graph, tuple(xs), tuple(members))
