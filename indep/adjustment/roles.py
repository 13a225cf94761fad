"""What each covariate is to an effect, in the words of Cinelli, Forney and Pearl (2022).

Every directed path from an ancestor ends at the exposure or at the outcome. Its *gate* is the last
node that all its paths pass: one of those two, or a node that has separate paths to both, which is
a common cause. The confounders are the common causes, and the ancestors below them.
"""

from collections.abc import Iterator
from typing import Literal, TypeAlias, cast

from indep.adjustment.effect import Effect
from indep.core.graph import Node
from indep.kernel import HEAD, TAIL, Wiring

Role: TypeAlias = Literal[
    "confounder",
    "cause of a confounder",
    "proxy of a confounder",
    "mediator",
    "descendant of a mediator",
    "descendant of the outcome",
    "collider",
    "descendant of a collider",
    "instrument",
    "descendant of the exposure",
    "cause of the outcome",
    "proxy of a cause of the outcome",
    "unrelated",
]
EXPOSURE, OUTCOME = -1, -2  # gates that are no single node


def _hidden_causes(wiring: Wiring) -> Iterator[list[int]]:
    """The nodes that share a cause outside the graph: the ends of `<->`, or all along `--`."""
    seen: set[int] = set()
    for node in range(wiring.size):
        yield from ([node, other] for other in wiring.linked(node, HEAD, HEAD) if node < other)
        if wiring.undirected and node not in seen:
            seen.add(node)
            group = [node]
            for member in group:
                group += (fresh := [v for v in wiring.linked(member, TAIL, TAIL) if v not in seen])
                seen.update(fresh)
            yield group


def _as_dag(effect: Effect) -> tuple[list[int], list[list[int]]]:
    """A topological order and each node's parents, with hidden causes and without constants."""
    wiring = effect.graph._kernel
    fixed = set(wiring.numbers(effect.graph.fixed))
    parents = [
        [parent for parent in wiring.linked(node, HEAD, TAIL) if parent not in fixed]
        for node in range(wiring.size)
    ]
    for group in _hidden_causes(wiring):
        for node in group:
            parents[node].append(len(parents))
        parents.append([])
    return [*range(wiring.size, len(parents)), *wiring.topological()], parents


def roles(effect: Effect) -> dict[Node, Role]:
    """The role of each node but the exposures, the outcomes and the fixed ones. Linear time."""
    graph, wiring = effect.graph, effect.graph._kernel
    order, parents = _as_dag(effect)
    ends = dict.fromkeys(wiring.numbers(list(effect.x)), EXPOSURE)
    ends |= dict.fromkeys(wiring.numbers(list(effect.y)), OUTCOME)
    gate = dict(ends)
    for node in reversed(order):
        for parent in parents[node] if node in gate else ():
            if parent not in ends and gate.setdefault(parent, gate[node]) != gate[node]:
                gate[parent] = parent

    mediators = wiring.numbers(wiring.causal(list(effect.x), list(effect.y), (), (), False))
    found = dict.fromkeys(mediators, "mediator")
    found |= {node: "exposure" if end == EXPOSURE else "outcome" for node, end in ends.items()}
    source = dict(ends)  # the gate or the confounder or collider through which a node is connected
    for node in order:
        above = {found[parent] for parent in parents[node] if parent in found}
        if node in found:
            source.setdefault(node, OUTCOME)
        elif node not in gate:
            if sources := {source[parent] for parent in parents[node] if parent in source}:
                found[node] = _below(above, collider=len(sources) > 1)
                source[node] = node if len(sources) > 1 else sources.pop()
                if found[node] == "proxy of a confounder" and wiring.linked(node, TAIL, TAIL):
                    found[node] = "confounder"  # it is part of the hidden cause
        elif gate[node] == node or above & {"confounder", "outcome"}:
            found[node], source[node] = "confounder", node
        else:
            by_gate = {EXPOSURE: "instrument", OUTCOME: "cause of the outcome"}
            found[node] = by_gate.get(gate[node], "cause of a confounder")
            source[node] = gate[node]
    return {
        node: cast(Role, found.get(k, "unrelated"))
        for k, node in enumerate(graph.nodes)
        if k not in ends and node not in graph.fixed
    }


# The role of a node that is no ancestor, by the first of these roles that a parent has.
_INHERITED = {
    "descendant of the outcome": {"outcome"},
    "descendant of a mediator": {"mediator"},
    "descendant of a collider": {"collider"},
    "proxy of a confounder": {"confounder", "cause of a confounder"},
    "descendant of the exposure": {"exposure"},
    "proxy of a cause of the outcome": {"cause of the outcome"},
}


def _below(above: set[str], collider: bool) -> str:
    if collider:
        return "collider"
    inherited = (role for role, of in _INHERITED.items() if role in above or above & of)
    return next(inherited, "instrument")
