"""The search, on a graph with fixed, deterministic or selected nodes.

The *known* nodes are the given, fixed and selected ones, and each deterministic node whose parents
are all known. Two nodes are separated if either is known, or if the known nodes block every trail
between them (Geiger, Verma and Pearl, 1990; Shachter, 1998).
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Literal, TypeAlias

from indep.core.graph import KIND_NAMES, Graph, Node
from indep.core.phrases import Phrase, name, names
from indep.errors import IndepError

Status: TypeAlias = Literal["observed", "fixed", "selected", "determined"]


def known(graph: Graph, given: Iterable[Node] = ()) -> dict[Node, Status]:
    """The nodes whose values are known with those of `given`, and why each is.

    >>> known(Graph("a -> d -> e; k -> d; k [fixed]; d [deterministic]"), ["a"])
    {'a': 'observed', 'k': 'fixed', 'd': 'determined'}
    """
    found: dict[Node, Status] = dict.fromkeys(given, "observed")
    found.update(graph._constants)
    if graph.deterministic:
        found.update(dict.fromkeys(_determined(graph, found), "determined"))
    return found


def _determined(graph: Graph, start: Collection[Node]) -> list[Node]:
    if graph.partly_directed or graph.kind in ("undirected", "mag", "pag"):
        raise IndepError(
            f"{names(graph.ordered(graph.deterministic), 8)} can't be deterministic in "
            f"{KIND_NAMES[graph.kind]}, which does not say of which nodes it would be a function"
        )
    waiting = {
        node: sum(parent not in start for parent in parents)
        for node, parents in graph._functions.items()
        if node not in start
    }
    found = [node for node, unknown in waiting.items() if not unknown]
    for node in found:
        for child in graph.ordered(waiting.keys() & graph.children([node])):
            waiting[child] -= 1
            if not waiting[child]:
                found.append(child)
    return found


def why_known(graph: Graph, node: Node, status: Status) -> Phrase:
    """`D is determined by A`, `S is selected`."""
    if status != "determined":
        return name(node) + f" is {status}"
    parents = graph.ordered(graph.parents([node]))
    return name(node) + " is " + ("determined by " + names(parents, 8) if parents else "constant")


def unknown(nodes: Iterable[Node], values: Collection[Node]) -> list[Node]:
    return [node for node in nodes if node not in values]


def separated(graph: Graph, x: Sequence[Node], y: Sequence[Node], given: Sequence[Node]) -> bool:
    if not graph._has_roles:
        return graph._kernel.separated(list(x), list(y), list(given))
    values = known(graph, given)
    return graph._kernel.separated(unknown(x, values), unknown(y, values), list(values))


def separator(
    graph: Graph,
    x: Sequence[Node],
    y: Sequence[Node],
    include: Sequence[Node],
    barred: frozenset[Node],
) -> list[Node] | None:
    """A minimal separator that holds `include` and avoids `barred`, or None."""
    if graph._plain is not None:
        return graph._kernel.separator(list(x), list(y), list(include), barred)
    values = known(graph, include)
    hidden = (barred | graph._member.latent - graph.latent).difference(values)
    found = graph._kernel.separator(unknown(x, values), unknown(y, values), list(values), hidden)
    added = None if found is None else unknown(found, values)
    if (choices := determining(graph, x, y, include, barred)) is not None:
        start = choices if added is None else added
        # A node that the balls from both sides reach is needed, unless the others determine it.
        known_then = known(graph, [*include, *start])
        needed = met_by(graph, x, known_then) & met_by(graph, y, known_then) - graph.deterministic
        added = pruned(start, lambda z: separated(graph, x, y, [*include, *z]), needed)
    return None if added is None else graph.ordered([*include, *added])


def determining(
    graph: Graph,
    x: Sequence[Node],
    y: Sequence[Node],
    include: Sequence[Node],
    barred: frozenset[Node],
) -> list[Node] | None:
    """The nodes that a separator may add, or None unless they could determine another.

    They are ancestors of the question's nodes. Among those, a set separates if a subset does.
    """
    if not graph.deterministic:
        return None
    values = known(graph, include)
    near = [node for node in graph._wiring.anterior([*x, *y, *values]) if node not in values]
    if graph.deterministic.isdisjoint(near):
        return None
    return graph.ordered(frozenset(near).difference(barred, x, y))


def met_by(graph: Graph, x: Sequence[Node], values: Collection[Node]) -> set[Node]:
    """The nodes that a ball from x arrives at, known ones included."""
    kernel = graph._kernel
    return {kernel.names[port >> 1] for *_, port in kernel.moves(unknown(x, values), list(values))}


def pruned(
    nodes: list[Node], enough: Callable[[list[Node]], bool], needed: Collection[Node] = ()
) -> list[Node] | None:
    """A minimal part of `nodes` that is `enough`, as each larger part is; None if none is.

    Nodes that are known to be `needed` are not tried.
    """
    if not enough(nodes):
        return None
    spare = most_of(unknown(nodes, needed), lambda dropped: enough(unknown(nodes, set(dropped))))
    return unknown(nodes, set(spare))


def most_of(nodes: list[Node], allowed: Callable[[list[Node]], bool]) -> list[Node]:
    """A maximal part of `nodes` that is `allowed`, as each smaller part is, found by halving."""
    kept: list[Node] = []
    parts = [nodes]
    while parts:
        part = parts.pop()
        if allowed(kept + part):
            kept += part
        elif half := len(part) // 2:
            parts += part[half:], part[:half]
    return kept
