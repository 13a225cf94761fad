"""Graphs from other libraries, and plain lists of edges, as declarations."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from indep.core.arrows import Declarations
from indep.errors import IndepError


def declarations(source: Any) -> Declarations:
    """What a networkx graph or an iterable of edges declares."""
    # An object can't be a networkx graph unless its owner has imported networkx.
    networkx = sys.modules.get("networkx")
    if networkx and isinstance(source, networkx.Graph):
        return _from_networkx(source)
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        hint = "; use indep.read for a file" if hasattr(source, "__fspath__") else ""
        raise IndepError(
            f"a graph is made from arrow text, a list of edges, or a networkx or pydot graph, "
            f"not from a {type(source).__name__}{hint}"
        )
    return Declarations(edges=[_edge(edge) for edge in source])


def _edge(edge: Any) -> tuple[Any, str, Any]:
    parts = (
        tuple(edge) if isinstance(edge, Iterable) and not isinstance(edge, str | Mapping) else ()
    )
    if len(parts) not in (2, 3) or isinstance(edge, set | frozenset):
        raise IndepError(f"an edge is (u, v) or (u, mark, v), not {edge!r}")
    return (parts[0], "->", parts[1]) if len(parts) == 2 else parts


def _from_networkx(graph: Any) -> Declarations:
    mark = "->" if graph.is_directed() else "--"
    found = Declarations(nodes=dict.fromkeys(graph))
    found.edges = [(u, own, v) for u, v, own in graph.edges(data="mark", default=mark)]
    for node, data in graph.nodes(data=True):
        if data.get("latent"):
            found.latent.append(node)
        if texts := {k: v for k, v in data.items() if isinstance(v, str) and k != "latent"}:
            found.attributes[node] = texts
    return found
