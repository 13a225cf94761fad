"""Graphs of other libraries, and plain lists of edges, as declarations.

An object can't be a library's graph unless its owner has imported that library, so none is
imported here.
"""

import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from indep.core.arrows import FLAGS, Declarations
from indep.errors import IndepError
from indep.io.conventions import LATENT_KEYS, describe_dot, dot_mark, html_text, is_latent, upward


def declarations(source: Any) -> Declarations:
    """What a networkx, pgmpy or pydot graph, or an iterable of edges, declares."""
    if _is(source, "networkx", "Graph"):
        return _from_networkx(source)
    if _is(source, "pydot", "Graph"):
        return _from_pydot(source)
    if type(source).__name__ in ("OutEdgeView", "InEdgeView"):  # a DiGraph's edges, and a Mapping
        source = list(source)
    if isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        hint = "; use indep.read for a file" if hasattr(source, "__fspath__") else ""
        raise IndepError(
            f"a graph is made from arrow text, a list of edges, or a networkx or pydot graph, "
            f"not from a {type(source).__name__}{hint}"
        )
    if _is(source, "pygraphviz", "AGraph"):  # it would pass for a list of edges, yet yields nodes
        raise IndepError("for a pygraphviz graph, save it as DOT and use indep.read")
    if hasattr(source, "columns") or _is_matrix(source):
        raise IndepError(
            "a table or matrix can mean several graphs; give its edges as tuples, or use "
            "networkx.from_numpy_array or from_pandas_adjacency with create_using=networkx.DiGraph"
        )
    return Declarations(edges=[_edge(edge) for edge in source])


def _is_matrix(array: Any) -> bool:
    """An array of numbers, but not one of two columns, which is a list of edges."""
    return _is(array, "numpy", "ndarray") and array.shape[1:] > (2,) and array.dtype.kind in "biuf"


def _is(source: object, library: str, name: str) -> bool:
    return isinstance(source, getattr(sys.modules.get(library), name, ()))


def _edge(edge: Any) -> tuple[Any, str, Any]:
    if type(edge) is tuple and len(edge) in (2, 3):  # spares the slow checks of abstract types
        return edge if len(edge) == 3 else (edge[0], "->", edge[1])
    parts = (
        tuple(edge) if isinstance(edge, Iterable) and not isinstance(edge, str | Mapping) else ()
    )
    if len(parts) not in (2, 3) or isinstance(edge, set | frozenset):
        raise IndepError(f"an edge is (u, v) or (u, mark, v), not {edge!r}")
    return (parts[0], "->", parts[1]) if len(parts) == 2 else parts


def _from_networkx(graph: Any) -> Declarations:
    classes = {
        each.__name__ for each in type(graph).__mro__ if each.__module__.startswith("pgmpy.")
    }
    found = Declarations(nodes=dict.fromkeys(graph), edges=_networkx_edges(graph, classes))
    for node, data in graph.nodes(data=True):
        if not data:
            continue
        if is_latent(data):
            found.latent.append(node)
        texts = {k: v for k, v in data.items() if isinstance(k, str) and isinstance(v, str)}
        if not isinstance(data.get("pos"), str) and (pos := upward(data.get("pos"))):
            texts["pos"] = pos
        if classes:
            texts |= {flag: "" for flag in FLAGS if f"{flag}s" in data.get("roles", ())}
        if texts := {k: v for k, v in texts.items() if not (v and k in LATENT_KEYS)}:
            found.attributes[node] = texts
    if classes:
        found.latent += getattr(graph, "latents", ())
    return found


def _networkx_edges(graph: Any, classes: set[str]) -> list[tuple[Any, str, Any]]:
    """pgmpy's `classes` are networkx graphs too, but in most an edge means something else."""
    if "PDAG" in classes:  # an undirected edge is stored as two arrows
        return [(u, "--" if graph.has_edge(v, u) else "->", v) for u, v in graph.edges()]
    if "ADMG" in classes:
        edges = graph.edges(data="type")
        return [(u, "<->" if kind == "bidirected" else "->", v) for u, v, kind in edges]
    plain = classes & {"DAG", "UndirectedGraph"} and not classes & {"FactorGraph", "ClusterGraph"}
    if classes and not plain:
        raise IndepError(
            f"the edges of pgmpy's {type(graph).__name__} mean something else; "
            "give a DAG, PDAG, ADMG, Bayesian network or Markov network"
        )
    directed, found = graph.is_directed(), []
    for u, v, data in graph.edges(data=True):
        if "mark" in data:
            found.append((u, data["mark"], v))
        elif "dir" in data:  # it came from DOT
            found.append((u, dot_mark({"dir": _unquoted(data["dir"])}, directed), v))
        else:
            found.append((u, "->" if directed else "--", v))
    return found


def _from_pydot(graph: Any) -> Declarations:
    walk = _PydotWalk(directed=graph.obj_dict.get("type", "digraph") != "graph")
    try:
        walk.block(graph.obj_dict, {"node": {}, "edge": {}, "graph": {}})
    except RecursionError:
        raise IndepError("the subgraphs of this pydot graph are nested too deep") from None
    for node, attributes in walk.nodes.items():
        describe_dot(walk.found, node, attributes)
    return walk.found


class _PydotWalk:
    """pydot keeps statements as they were written, so defaults and groups are ours to apply."""

    def __init__(self, directed: bool):
        self.directed = directed
        self.found = Declarations()
        self.nodes: dict[str, dict[str, str]] = {}

    def block(self, block: Any, inherited: dict[str, dict[str, str]]) -> list[str]:
        """Go through a graph or subgraph in the order of its statements. Gives its nodes."""
        defaults = {kind: dict(values) for kind, values in inherited.items()}
        parts = (block[part].values() for part in ("nodes", "edges", "subgraphs"))
        statements = [each for part in parts for same in part for each in same]
        members: list[str] = []
        for statement in sorted(statements, key=lambda each: each.get("sequence") or 0):
            attributes = {k: _attribute(v) for k, v in statement["attributes"].items()}
            if "points" in statement:
                left, right = (self.end(point, defaults) for point in statement["points"])
                if mark := dot_mark(defaults["edge"] | attributes, self.directed):
                    self.found.edges += [(u, mark, v) for u in left for v in right]
                members += left + right
            elif "subgraphs" in statement:
                members += self.block(statement, defaults)
            elif str(statement["name"]).lower() in defaults:
                defaults[statement["name"].lower()] |= attributes
            else:
                members += self.end(statement["name"], defaults)
                self.nodes[members[-1]] |= attributes
        return list(dict.fromkeys(members))

    def end(self, point: Any, defaults: dict[str, dict[str, str]]) -> list[str]:
        """The nodes at one end of an edge: a group, or a name with perhaps a port."""
        if isinstance(group := getattr(point, "obj_dict", point), Mapping):
            return self.block(group, defaults)
        name = re.match(r'(?s)"(?:[^"\\]|\\.)*+"|<.*>|[^:]*', str(point))[0]  # type: ignore[index]
        node = name[1:-1] if name.startswith("<") else _unquoted(name)
        self.nodes.setdefault(node, dict(defaults["node"]))
        return [node]


def _attribute(value: object) -> str:
    text = "true" if value is None else str(value)
    return html_text(text) if text.startswith("<") and text.endswith(">") else _unquoted(text)


def _unquoted(value: object) -> str:
    text = str(value)
    quoted = len(text) > 1 and text[0] == text[-1] == '"'
    return text[1:-1].replace('\\"', '"').replace("\\\n", "") if quoted else text
