"""The words for a junction of a biasing trail, and for a forbidden node."""

from collections.abc import Sequence

from indep.adjustment.effect import Effect
from indep.core import words
from indep.core.blocks import Block, Indent, Sentence, TrailLine, more
from indep.core.graph import Node
from indep.core.phrases import Phrase, name
from indep.kernel import HEAD, TAIL
from indep.structure.trails import SIGNS, Junction, Trail

SHOWN_FORBIDDEN = 5
_HARM = {
    "mediator": "adjusting for it blocks part of the effect",
    "descendant of a mediator": "adjusting for it partly holds the mediator still",
    "descendant of the outcome": "adjusting for it selects on the outcome",
}


def state(effect: Effect, junction: Junction) -> Phrase:
    """Why a junction is open or blocked, in terms of adjusting."""
    status = "adjusted for" if junction.status == "observed" else junction.status
    if junction.descent:
        return "opened because its descendant " + name(junction.opened_by) + f" is {status}"
    if status:
        return Phrase(f"{'opened' if junction.open else 'blocked'} because it is {status}")
    if junction.blocked:
        return Phrase("blocked because neither it nor a descendant is adjusted for")
    return Phrase("latent" if junction.node in effect.graph.latent else "not adjusted for")


def trail(effect: Effect, biasing: Trail) -> list[Block]:
    """An open trail junction by junction, or a blocked one with its blockers."""
    rows = biasing.reasons(
        only_blockers=not biasing.active, why=lambda j: j.phrase(state(effect, j))
    )
    return [biasing.line(), Indent(rows)]


def causal_path(effect: Effect, node: Node) -> list[Node]:
    """A directed path from exposure to outcome through a mediator, or down to a descendant."""
    path = effect.descent(node)
    if effect.direct:
        return path
    graph, x = effect.graph._member, set(effect.x)
    inside = graph._kernel.without(list(graph.parents(x)), x)  # so paths meet x only at the start
    before = inside.lineage(x, TAIL)
    path[:0] = follow(path[0], before)[:0:-1]
    if effect.kinship(node) == "mediator":
        path += follow(node, inside.lineage(list(effect.y), HEAD))[1:]
    return path


def follow(node: Node, toward: dict[Node, Node]) -> list[Node]:
    """The path from `node` that a `lineage` gives."""
    path = [node]
    while toward[path[-1]] != path[-1]:
        path.append(toward[path[-1]])
    return path


def forbidden(effect: Effect, nodes: Sequence[Node]) -> list[Block]:
    """For each node, what it is and the directed path that makes it so."""
    shown, rest = words.first(nodes, SHOWN_FORBIDDEN)
    blocks: list[Block] = []
    for node in shown:
        kinship, path = effect.kinship(node), causal_path(effect, node)
        marks = ["->"] * (len(path) - 1)
        if effect.graph.kind not in ("dag", "admg"):
            marks = list(map(effect.marked._mark, path, path[1:]))
        verb = "is" if set(marks) == {"->"} else "may be"
        blocks.append(Sentence(name(node) + f" {verb} a {kinship}, and {_HARM[kinship]}:"))
        blocks.append(Indent([TrailLine(path, [SIGNS[mark] for mark in marks])]))
    return [*blocks, *more(rest, "forbidden node")]
