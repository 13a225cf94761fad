"""Slow answers straight from the definitions. They read only nodes, edges, roles and kind."""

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


def known(graph, given):
    found = {*given, *graph.fixed, *graph.selected}
    while more := {
        node
        for node in graph.deterministic - found
        if all(
            e[1] == "->" and e[0] in found
            for e in graph.edges
            if node in e[::2] and points_at(e, node)
        )
    }:
        found |= more
    return found


def blocked_at(graph, trail, given):
    """The inner nodes that block a trail."""
    nodes, edges = trail
    given = known(graph, given)

    def blocks(node, *beside):
        out = [edge for edge in beside if not points_at(edge, node)]
        if not out:
            return descendants(graph, node).isdisjoint(given)
        in_loop = graph.kind == "cyclic" and all(node in descendants(graph, e[2]) for e in out)
        return node in given and not in_loop

    return [
        n for n, *beside in zip(nodes[1:], edges, edges[1:], strict=False) if blocks(n, *beside)
    ]


def is_active(graph, trail, given):
    ends = trail[0][0], trail[0][-1]
    return known(graph, given).isdisjoint(ends) and not blocked_at(graph, trail, given)


def active_trails(graph, xs, ys, given):
    xs, ys = ([node for node in side if node not in known(graph, given)] for side in (xs, ys))
    return [trail for trail in all_trails(graph, xs, ys) if is_active(graph, trail, given)]


def separated(graph, xs, ys, given):
    return not active_trails(graph, xs, ys, given)


def observed(graph):
    return [node for node in graph.nodes if node not in graph.latent | graph.fixed | graph.selected]


def separations(graph):
    """Every separation of two observed nodes, as (pair, given)."""
    nodes = observed(graph)
    found = set()
    for u, v in combinations(nodes, 2):
        trails = all_trails(graph, [u], [v])
        for given in subsets(node for node in nodes if node not in (u, v)):
            if not any(is_active(graph, trail, given) for trail in trails):
                found.add((frozenset((u, v)), frozenset(given)))
    return found


def separators(graph, xs, ys, include=(), exclude=()):
    """Every allowed set that separates."""
    free = [node for node in observed(graph) if node not in (*xs, *ys, *include, *exclude)]
    trails = [trail for x in xs for y in ys for trail in all_trails(graph, [x], [y])]
    sets = (frozenset((*more, *include)) for more in subsets(free))
    return {given for given in sets if not any(is_active(graph, trail, given) for trail in trails)}


def minimal(sets):
    return {one for one in sets if not any(other < one for other in sets)}
