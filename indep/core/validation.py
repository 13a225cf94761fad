"""Which edges each kind of graph may have. An error shows the place."""

from collections.abc import Sequence
from typing import Protocol

from indep.core import ancestral, words
from indep.core.arrows import edge_statements
from indep.core.declarations import DECLARED_KINDS
from indep.core.edges import CIRCLES, Edge, Node
from indep.errors import IndepError, UnknownNameError
from indep.kernel import HEAD, TAIL, Wiring

KIND_NAMES = {
    "dag": "a DAG",
    "undirected": "an undirected graph",
    "admg": "a graph with <-> edges",
    "cpdag": "a CPDAG",
    "pdag": "a partly directed graph",
    "mag": "a MAG",
    "pag": "a PAG",
    "cyclic": "a cyclic graph",
    "linear-cyclic": "a linear cyclic graph",
}
_SPECIAL_CASES = {"admg": ("dag",), "pdag": ("dag", "cpdag", "undirected")}


class Unchecked(Protocol):
    """A graph being built. Its `edges` are made only if a check needs them."""

    _marks: frozenset[str]
    _wiring: Wiring

    @property
    def edges(self) -> Sequence[Edge]: ...


def checked_kind(graph: Unchecked, kind: str) -> str:
    """The kind that the graph must remember, or "" where its marks tell it."""
    if kind and (not isinstance(kind, str) or kind not in KIND_NAMES):
        raise UnknownNameError.among(kind, KIND_NAMES, "kind")
    if circles := graph._marks.intersection(CIRCLES):
        if kind not in ("", "pag"):
            raise IndepError(f"{KIND_NAMES[kind]} has no circle, as in {_example(graph, *circles)}")
        kind = "pag"
    if kind == "pag":  # marks that no MAG fits can still be drawn and compared
        _check_one_edge_to_a_pair(graph.edges)
    elif kind == "mag":
        ancestral.check_mag(graph._wiring.names, graph.edges)
    elif kind not in DECLARED_KINDS:
        _check_undeclared(graph)
        return ""
    elif "--" in graph._marks:
        raise IndepError(f"{KIND_NAMES[kind]} has no -- edge, as in {_example(graph, '--')}")
    return kind


def check_expected(kind: str, expected: str) -> None:
    if kind != expected and kind not in _SPECIAL_CASES.get(expected, ()):
        raise IndepError(f"this is {KIND_NAMES[kind]}, not {KIND_NAMES[expected]}")


def _check_undeclared(graph: Unchecked) -> None:
    marks, wiring = graph._marks, graph._wiring
    if {"--", "<->"} <= marks:
        raise IndepError(
            f"a graph can't have both -- and <-> edges, as in {_example(graph, '--')} and "
            f'{_example(graph, "<->")}, unless it is declared: kind="mag" or --kind mag, '
            "or pag for the output of a learning algorithm"
        )
    if {"--", "->"} <= marks:  # with a cycle, as PC may give, it can still be drawn and compared
        _check_one_edge_to_a_pair(graph.edges)
    elif "->" in marks and (found := cycle(wiring)):
        raise IndepError(
            f"the graph has a cycle: {found}; if that is feedback, say so "
            'with kind="cyclic" or --kind cyclic, or linear-cyclic for a linear model'
        )


def _example(graph: Unchecked, *marks: str) -> str:
    return edge_statements([next(edge for edge in graph.edges if edge[1] in marks)])[0]


def _check_one_edge_to_a_pair(edges: Sequence[Edge]) -> None:
    joined: dict[frozenset[Node], Edge] = {}
    for edge in edges:
        other = joined.setdefault(frozenset(edge[::2]), edge)
        if other is not edge:
            both = " and ".join(edge_statements([other, edge]))
            raise IndepError(f"{words.names(other[::2])} are joined by both {both}")


def cycle(wiring: Wiring) -> str:
    """A directed cycle, or "". Climb from a node that can't be sorted until one comes up again."""
    if len(order := wiring.topological()) == wiring.size:
        return ""
    acyclic = set(order)
    node = next(node for node in range(wiring.size) if node not in acyclic)
    step: dict[int, int] = {}
    while node not in step:
        step[node] = len(step)
        node = next(p for p in wiring.linked(node, HEAD, TAIL) if p not in acyclic)
    names = [words.name(wiring.names[k]) for k in (node, *reversed(list(step)[step[node] :]))]
    if len(names) > 30:
        names[20:-5] = [f"({len(names) - 25:,} more)"]
    return " -> ".join(names)
