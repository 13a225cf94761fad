"""Slow answers straight from the definitions. They read only `nodes`, `edges` and `latent`."""

from itertools import chain, combinations


def subsets(items):
    items = list(items)
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


def descendants(graph, node):
    """Including the node."""
    found = {node}
    while more := {v for u, mark, v in graph.edges if mark == "->" and u in found} - found:
        found |= more
    return found


def all_trails(graph, xs, ys):
    """Each simple trail as (nodes, edges), with only its ends in xs or ys."""

    def grow(nodes, edges):
        for edge in graph.edges:
            if nodes[-1] in edge[::2]:
                other = edge[2] if edge[0] == nodes[-1] else edge[0]
                if other in ys:
                    yield (*nodes, other), (*edges, edge)
                elif other not in nodes and other not in xs:
                    yield from grow((*nodes, other), (*edges, edge))

    return [trail for x in xs for trail in grow((x,), ())]


def points_at(edge, node):
    return edge[1] == "<->" or (edge[1] == "->" and edge[2] == node)


def blocked_at(graph, trail, given):
    """The inner nodes that block a trail."""
    nodes, edges = trail
    return [
        node
        for node, before, after in zip(nodes[1:], edges, edges[1:], strict=False)
        if (
            descendants(graph, node).isdisjoint(given)
            if points_at(before, node) and points_at(after, node)
            else node in given
        )
    ]


def active_trails(graph, xs, ys, given):
    return [trail for trail in all_trails(graph, xs, ys) if not blocked_at(graph, trail, given)]


def separated(graph, xs, ys, given):
    return not active_trails(graph, xs, ys, given)


def observed(graph):
    return [node for node in graph.nodes if node not in graph.latent]


def separations(graph):
    """Every separation of two observed nodes, as (pair, given)."""
    nodes = observed(graph)
    found = set()
    for u, v in combinations(nodes, 2):
        trails = all_trails(graph, [u], [v])
        for given in subsets(node for node in nodes if node not in (u, v)):
            if all(blocked_at(graph, trail, given) for trail in trails):
                found.add((frozenset((u, v)), frozenset(given)))
    return found


def separators(graph, xs, ys, include=(), exclude=()):
    """Every allowed set that separates."""
    free = [node for node in observed(graph) if node not in (*xs, *ys, *include, *exclude)]
    trails = all_trails(graph, xs, ys)
    sets = (frozenset((*more, *include)) for more in subsets(free))
    return {given for given in sets if all(blocked_at(graph, trail, given) for trail in trails)}


def minimal(sets):
    return {one for one in sets if not any(other < one for other in sets)}
