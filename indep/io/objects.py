"""Graphs of other libraries, and plain lists of edges, as declarations."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any

from indep.core.declarations import Declarations
from indep.errors import IndepError

_ARRAYS = ("numpy.ndarray", "pandas.Series", "pandas.Index")


def declarations(source: Any) -> Declarations:
    """What a list of edges, or a graph of one of `libraries.CLASSES`, declares."""
    kind: type = type(source)
    if kind not in (list, tuple):
        reader = _reader(kind)
        if isinstance(reader, str):
            raise IndepError(f"this {type(source).__name__} can't be taken as a graph: {reader}")
        if reader:
            return reader(source)
        source = _edge_list(source)
    return Declarations(edges=[_edge(edge) for edge in source])


@lru_cache(maxsize=64)
def _reader(kind: type) -> Callable[[Any], Declarations] | str | None:
    from indep.io.libraries import CLASSES

    return next((each for path, each in CLASSES.items() if issubclass(kind, _class(path))), None)


def _is_graph(source: object) -> bool:
    kind: type = type(source)
    return callable(_reader(kind))


def _class(path: str) -> Any:
    """No object is a library's unless that library has been imported, so none is imported here."""
    module, _, name = path.rpartition(".")
    return getattr(sys.modules.get(module), name, ())


def _is(source: object, path: str) -> bool:
    return isinstance(source, _class(path))


def _edge_list(source: Any) -> Any:
    """Edges come in a sequence, a set, an iterator or an array.

    To be iterable is not enough: a pyAgrum model iterates as pairs of a number and a name.
    """
    views = "networkx.classes.reportviews"
    undirected = ("EdgeView", "MultiEdgeView", "EdgeDataView", "MultiEdgeDataView")
    if any(_is(source, f"{views}.{name}") for name in undirected):
        raise IndepError("the edges of an undirected EdgeView are no arrows; give the graph itself")
    if _is(source, f"{views}.OutEdgeView"):
        return source()  # without the keys of parallel edges
    if _is(source, f"{views}.OutEdgeDataView"):
        return source
    if hasattr(source, "columns") or _is_matrix(source):
        raise IndepError(
            "a table or matrix can mean several graphs; give its edges as tuples, "
            "or name its convention to indep.from_matrix"
        )
    if any(_is(source, path) for path in _ARRAYS) and source.ndim:
        return source.tolist()
    if isinstance(source, Sequence | Set | Iterator) and not isinstance(source, bytes | Mapping):
        return source
    for key, value in source.items() if isinstance(source, Mapping) else ():
        if _is_graph(value):  # as GES returns it
            raise IndepError(f"this holds a graph, but is none itself; give its item [{key!r}]")
    hint = "; use indep.read for a file" if hasattr(source, "__fspath__") else ""
    raise IndepError(
        "a graph is made from text, a list of edges, or a graph of networkx, pydot, Graphviz, "
        f"igraph, pgmpy, pyAgrum or causal-learn, not from a {type(source).__name__}{hint}"
    )


def _is_matrix(array: Any) -> bool:
    """An array of numbers, but not two columns of whole ones, which are the ends of edges."""
    if not _is(array, "numpy.ndarray") or array.dtype.kind not in "biuf":
        return False
    return bool(array.shape[1:] > (2,) or array.dtype.kind == "b" or (array != array.round()).any())


def _edge(edge: Any) -> tuple[Any, str, Any]:
    if type(edge) is not tuple:  # spares the slow checks of abstract types
        is_row = isinstance(edge, Sequence) or getattr(edge, "ndim", 0) == 1
        edge = tuple(edge) if is_row and not isinstance(edge, str | bytes) else edge
    if type(edge) is not tuple or len(edge) not in (2, 3):
        if _is_graph(edge):
            raise IndepError(
                f"this holds a {type(edge).__name__}, but is no graph itself; "
                "give that item alone, as in fci(data)[0]"
            )
        raise IndepError(f"an edge is (u, v) or (u, mark, v), not {edge!r:.100}")
    return edge if len(edge) == 3 else (edge[0], "->", edge[1])
