"""Adjacency matrices, in each of the conventions that libraries have for them."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from math import isnan
from typing import Any, NamedTuple, TypeAlias

from indep.core import words
from indep.core.arguments import resolve
from indep.core.declarations import Declarations
from indep.core.edges import CIRCLES, Edge
from indep.core.graph import Graph
from indep.errors import IndepError, UnknownNameError

Cells: TypeAlias = Mapping[tuple[Hashable, Hashable], float]  # by row and column; no zeros


class Convention(NamedTuple):
    """A cell is a weight or, with `codes`, the marks at one end of its edges, one for each.

    It speaks of the end at its column's node, unless the matrix is `transposed`.
    """

    meaning: str
    transposed: bool = False
    codes: Mapping[float, str] = {}


CONVENTIONS = {
    "from-to": Convention("an arrow runs from its cell's row to its column"),
    "to-from": Convention("an arrow runs from its cell's column to its row", True),
    "lingam": Convention("a child's row holds the weights of its parents", True),
    "pcalg-cpdag": Convention("a 1 is an arrowhead at its row's node", True),
    "pcalg-pag": Convention(
        "at its column's node, 1 is a circle, 2 an arrowhead and 3 a tail",
        codes={1: "o", 2: ">", 3: "-"},
    ),
    "causal-learn": Convention(
        "at its row's node, -1 is a tail, 1 an arrowhead and 2 a circle",
        transposed=True,
        codes={-1: "-", 1: ">", 2: "o", 4: "->", 5: ">>"},  # 4 and 5 add a <-> to another edge
    ),
}
DEFAULT = "from-to"

_MARKS = {
    "--": "--", "->": "->", ">-": "<-", ">>": "<->",
    "o>": "o->", ">o": "<-o", "oo": "o-o", "o-": "o--", "-o": "--o",
}  # fmt: skip


class ConventionError(IndepError):
    """A matrix that means different graphs to different libraries."""


@dataclass
class Matrix(Declarations):
    """What a matrix declares, and the convention by which it was read."""

    convention: str = DEFAULT


def from_matrix(
    matrix: Any,
    convention: str | None = None,
    *,
    nodes: Iterable[Hashable] | None = None,
    kind: str | None = None,
) -> Graph:
    """The graph of an adjacency matrix: an array, a frame, a sparse matrix or a list of rows.

    The `convention` is `from-to`, `to-from`, `lingam`, `pcalg-cpdag`, `pcalg-pag` or
    `causal-learn`. Without one, a matrix of 0 and 1 is read as `from-to`, a symmetric one is
    undirected, and others are refused. `nodes` names the rows and columns, by default as a frame
    does or by 0, 1, …. `kind` is as for `Graph`. Time is linear in the cells that are stored.

    >>> from_matrix([[0, 0], [0.8, 0]], "lingam", nodes=["rain", "mud"])
    Graph('rain -> mud')
    >>> from_matrix([[0, 2], [1, 0]], "causal-learn", nodes=["a", "b"])
    Graph('a o-> b')
    """
    from scipy.sparse import coo_array, issparse

    try:
        numbers: Any = matrix if issparse(matrix) else _floats(matrix)
        stored = coo_array(numbers, dtype=float, copy=True)
    except (TypeError, ValueError) as error:
        raise IndepError(f"an adjacency matrix has rows and columns of numbers: {error}") from None
    size = stored.shape[0]
    if stored.shape != (size, size):
        raise IndepError(f"an adjacency matrix is square, but this has the shape {stored.shape}")
    columns = list(getattr(matrix, "columns", range(size)))
    names = columns if nodes is None else list(nodes)
    if len(set(names)) != size or len(names) != size:
        raise IndepError(f"this matrix needs {words.count(size, 'distinct name')} for its nodes")
    rows = names
    if hasattr(matrix, "iloc") and list(matrix.index) not in (columns, list(range(size))):
        name_of = dict(zip(columns, names, strict=True))
        rows = [name_of[label] for label in resolve(matrix.index, name_of, "column")]
        if len(set(rows)) < size:
            raise IndepError("two rows of this matrix have the same name")
    stored.sum_duplicates()
    entries = zip(stored.row.tolist(), stored.col.tolist(), stored.data.tolist(), strict=True)
    cells = {(rows[i], names[j]): value for i, j, value in entries if value}
    return Graph(declarations(names, cells, convention, kind), kind=kind)


def _floats(matrix: Any) -> Any:
    from numpy import asarray

    return asarray(matrix, dtype=float)


def declarations(
    nodes: Iterable[Hashable], cells: Cells, convention: str | None, kind: str | None
) -> Matrix:
    """What these cells declare. Opposite weights are two arrows only if the `kind` is cyclic."""
    if convention is not None and convention not in CONVENTIONS:
        raise UnknownNameError.among(convention, CONVENTIONS, "convention")
    found = Matrix(dict.fromkeys(nodes), convention=convention or DEFAULT)
    cyclic = kind in ("cyclic", "linear-cyclic")
    _, transposed, codes = CONVENTIONS[found.convention]
    for (u, v), value in cells.items():
        if u == v:
            raise IndepError(f"{words.name(u)} has an edge to itself (a self-loop)")
        if convention == "pcalg-cpdag" and value != 1:
            raise _unfit(cells, u, v, "but a pcalg-cpdag matrix holds only 0 and 1")
    if convention is None:
        _check_plain(cells, cyclic)
    heads = {(v, u): value for (u, v), value in cells.items()} if transposed else cells
    for (u, v), head in heads.items():
        tail = heads.get((v, u), 0)
        if codes:
            found.edges += _coded(u, codes.get(tail, ""), codes.get(head, ""), v, cells)
        elif isnan(head):
            if not (convention == "lingam" and isnan(tail)):
                raise _unfit(cells, u, v, "but only lingam has NaN, and then in both")
            found.edges.append((u, "<->", v))
        elif not tail or cyclic:
            found.edges.append((u, "->", v))
        elif tail == head and convention != "lingam":
            found.edges.append((u, "--", v))
        else:
            raise _unfit(cells, u, v, 'a cycle; for feedback, say kind="cyclic" or --kind cyclic')
    if convention == "pcalg-pag":  # which is for MAGs too
        found.kind = "pag" if any(mark in CIRCLES for _, mark, _ in found.edges) else "mag"
    return found


def _coded(u: Hashable, at_u: str, at_v: str, v: Hashable, cells: Cells) -> list[Edge]:
    if not at_u or len(at_u) != len(at_v):
        raise _unfit(cells, u, v, "which is no edge in this convention")
    return [(u, _MARKS[here + there], v) for here, there in zip(at_u, at_v, strict=True)]


def _check_plain(cells: Cells, cyclic: bool) -> None:
    """Refuse a matrix that may be in another convention than the default."""
    values = set(cells.values())
    paired = [(u, v) for u, v in cells if (v, u) in cells]
    symmetric = all(cells.get((v, u)) == value for (u, v), value in cells.items())
    if values <= {1}:
        if symmetric or cyclic or not paired:
            return
        (u, v), doubt = paired[0], "among arrows, which may be --, <-> or a cycle"
    else:
        coded = any(values <= each.codes.keys() for each in CONVENTIONS.values())
        if symmetric and not coded and not cyclic:
            return
        u, v = next(pair for pair, value in cells.items() if value != 1)
        doubt = (
            "which may be codes for the marks of an edge"
            if coded and len(paired) == len(cells)
            else "and libraries differ on whether a weight stands in the parent's row"
        )
    remedy = f"name the convention, with matrix= or --matrix: {', '.join(CONVENTIONS)}"
    raise ConventionError(f"{_unfit(cells, u, v, doubt)}; {remedy}")


def _unfit(cells: Cells, u: Hashable, v: Hashable, cause: str) -> IndepError:
    both = f"{cells.get((u, v), 0):g} and {cells.get((v, u), 0):g}"
    return IndepError(f"the two cells of {words.names([u, v])} are {both}, {cause}")
