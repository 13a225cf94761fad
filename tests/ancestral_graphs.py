"""MAGs and PAGs by enumeration, straight from the definitions and without the package."""

from collections import defaultdict
from functools import cache
from itertools import combinations, product
from types import SimpleNamespace

from tests import oracles

MARKS = {"->": "->", "--": "--", "<->": "<>", "o->": "o>", "o-o": "oo", "o--": "o-"}


def plain(nodes, edges):
    roles = dict.fromkeys(("latent", "fixed", "selected", "deterministic"), frozenset())
    return SimpleNamespace(nodes=list(nodes), edges=list(edges), kind="mag", **roles)


def ends(edges):
    """(u, v) -> the mark at u of the edge to v: `-`, `>` or `o`."""
    found = {}
    for u, mark, v in edges:
        found[u, v], found[v, u] = MARKS[mark].replace("<", ">")
    return found


def edges_from(marks):
    spelled = {pair.replace("<", ">"): mark for mark, pair in MARKS.items()}
    return [
        (u, spelled[here + marks[v, u]], v)
        for (u, v), here in marks.items()
        if here + marks[v, u] in spelled and (here != marks[v, u] or u < v)
    ]


def is_ancestral(nodes, edges):
    graph, marks = plain(nodes, edges), ends(edges)
    below = {node: oracles.descendants(graph, node) for node in nodes}
    undirected = {node for u, mark, v in edges if mark == "--" for node in (u, v)}
    return not any(
        mark == ">" and (v in below[u] or u in undirected) for (u, v), mark in marks.items()
    )


def mixed_graphs(skeleton):
    choices = [[(u, "->", v), (v, "->", u), (u, "<->", v), (u, "--", v)] for u, v in skeleton]
    return product(*choices)


@cache
def classes(nodes, skeleton):
    """The MAGs on a skeleton, grouped by their separations."""
    groups = defaultdict(list)
    apart = len(nodes) * (len(nodes) - 1) // 2 - len(skeleton)
    for edges in mixed_graphs(skeleton):
        if is_ancestral(nodes, edges):
            separations = frozenset(oracles.separations(plain(nodes, edges)))
            if len({pair for pair, _ in separations}) == apart:
                groups[separations].append(edges)
    return dict(groups)


def skeletons(nodes):
    """One of each shape, up to the names of the nodes."""
    import networkx as nx

    shapes = (g for g in nx.graph_atlas_g()[:53] if len(g) == len(nodes))
    return [tuple((nodes[u], nodes[v]) for u, v in g.edges) for g in shapes]


def shared_marks(mags):
    """The PAG of a whole class, as `ends` gives it."""
    every = [ends(edges) for edges in mags]
    return {
        end: mark if all(other[end] == mark for other in every) else "o"
        for end, mark in every[0].items()
    }


def unshielded_colliders(marks):
    return {
        (u, v, x)
        for (u, v), (w, x) in combinations(sorted(marks), 2)
        if u == w and marks[u, v] == marks[u, x] == ">" and (v, x) not in marks
    }


def fits(edges, marks):
    own = ends(edges)
    kept = all(mark in ("o", own[end]) for end, mark in marks.items())
    return kept and unshielded_colliders(own) == unshielded_colliders(marks)
