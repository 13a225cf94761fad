"""Variables in time: a row for each variable, and a column for each time."""

import re
from collections import Counter
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from statistics import fmean
from typing import NamedTuple

from indep.core import indices
from indep.core.graph import Edge, Graph, Node
from indep.figures.diagram import Continuation, Diagram
from indep.figures.geometry import Point

_SUBSCRIPTED = re.compile(r"([^\W\d_]+)_?\{?(?:([0-9]{1,6})|(?<=[_{])([tnkTNK])([-+][0-9]+)?)\}?")
LONGEST_LAG = 3  # that a window spans
_FAR = 10**7  # z_t comes after z_9, and z_T after that


class Cell(NamedTuple):
    row: Node
    time: float


def window(template: Graph) -> Graph:
    """A template with its edges repeated over its lags and one more time. What it has is first.

    One that is arranged by hand stays as it is written.
    """
    written = {node: indices.split(node) for node in template.nodes}
    times = [name.time for name in written.values() if name.time is not None]
    first, last = min(times), max(times)
    placed = template.drawing.rows or any("pos" in said for said in template.attributes.values())
    if placed or template.drawing.nodes or last - first > LONGEST_LAG:
        return template
    span = range(first - (first == last), last + 2)

    def moved(node: Node, by: int) -> Node | None:
        name = written[node]
        if name.time is None:
            return node
        return name._replace(time=name.time + by).name if name.time + by in span else None

    found = template._declarations()
    for by in range(1 - len(span), len(span)):
        for node in template.nodes:
            if (copy := moved(node, by)) is not None and copy != node:
                found.nodes[copy] = None
                found.latent += [copy] if node in template.latent else []
                said = dict(template.attributes.get(node, {}))
                found.attributes[copy] = said | found.attributes.get(copy, {})
        for edge in (*template.edges, *template.drawing.edges):
            u, v = (moved(end, by) if end in template else None for end in edge[::2])
            if u is not None and v is not None and (u, edge[1], v) not in found.edges:
                found.edges.append((u, edge[1], v))
                found.edge_attributes[u, edge[1], v] = found.edge_attributes.get(edge, {})
    return Graph(found)


def _indexed(node: Node) -> Cell | None:
    name = indices.split(node)
    if name.time is not None:
        return Cell(name.timeless, name.time)
    last = name.copy[-1] if name.copy else None
    return None if last is None else Cell(name._replace(copy=name.copy[:-1]).name, last)


def _subscripted(node: Node) -> Cell | None:
    if not isinstance(node, str) or not (match := _SUBSCRIPTED.fullmatch(node)):
        return None
    row, number, letter, lag = match.groups()
    return Cell(row, int(number) if number else _FAR * (1 + letter.isupper()) + int(lag or 0))


def cells(diagram: Diagram) -> dict[Node, Cell]:
    """The row and time of each node that has them, if the graph is a process in time.

    `X[t]` says so. `X[3]` and `x_3` do if the edges go forward, and some stay in their row.
    """
    graph = diagram.graph
    if timed := [node for node in graph.nodes if indices.split(node).time is not None]:
        return {node: cell for node in timed if (cell := _indexed(node))}
    for read in (_indexed, _subscripted):
        found = {node: cell for node in graph.nodes if (cell := read(node))}
        rows = Counter(cell.row for cell in found.values())
        found = {node: cell for node, cell in found.items() if rows[cell.row] > 1}
        steps = [(found[u], m, found[v]) for u, m, v in graph.edges if u in found and v in found]
        forward = all(a.time <= b.time for a, mark, b in steps if mark == "->")
        in_row = any(a.row == b.row and (m != "<->" or read is _indexed) for a, m, b in steps)
        likely = read is _indexed or _is_regular(found, [(a, b) for a, _, b in steps])
        distinct = len(set(found.values())) == len(found)
        if forward and in_row and likely and distinct and 2 * len(found) > len(graph.nodes):
            return found
    return {}


def _is_regular(found: Mapping[Node, Cell], steps: list[tuple[Cell, Cell]]) -> bool:
    """Subscripts may only number the nodes. Times give several rows, and edges that are short."""
    place = {time: k for k, time in enumerate(sorted({cell.time for cell in found.values()}))}
    short = all(abs(place[a.time] - place[b.time]) <= 1 for a, b in steps)
    return short and len({cell.row for cell in found.values()}) > 1


def add_open_ends(diagram: Diagram, found: dict[Node, Cell]) -> None:
    """An ellipsis at both ends of each row that is joined to another time."""
    steps = [(u, m, v) for u, m, v in diagram.graph.edges if u in found and v in found]
    lagged = [
        (found[u].row, m, found[v].row) for u, m, v in steps if found[u].time != found[v].time
    ]
    times = [cell.time for cell in found.values()]
    own = {a: mark for a, mark, b in lagged if a == b}
    rows = [row for a, _, b in lagged for row in (a, b)] or [c.row for c in found.values()]
    at = {cell: node for node, cell in found.items()}
    for row in dict.fromkeys(rows):
        for side, time in ((-1, min(times)), (1, max(times))):
            dots, end = Continuation(row, side), at.get(Cell(row, time))
            edges: list[Edge] = []
            if row in own and end is not None:
                edges.append((dots, own[row], end) if side < 0 else (end, own[row], dots))
            diagram.add_ellipsis(dots, edges)
            found[dots] = Cell(row, time + side)


def positions(diagram: Diagram, found: Mapping[Node, Cell]) -> dict[Node, Point]:
    """Time goes to the right. What is constant in time stands above or below the rows."""
    found, edges = dict(found), diagram.edges
    for u, _, v in edges:  # a user's ellipsis goes next to its neighbour
        for dots, other, step in ((v, u, 0.5), (u, v, -0.5)):
            if dots in diagram.ellipses and dots not in found and other in found:
                found[dots] = Cell(found[other].row, found[other].time + step)
    rows = {row: k for k, row in enumerate(_rows(found, edges))}
    columns = {time: k for k, time in enumerate(sorted({cell.time for cell in found.values()}))}
    at = {node: complex(columns[cell.time], rows[cell.row]) for node, cell in found.items()}
    waiting, taken = [node for node in diagram.nodes if node not in at], list(at.values())
    around: dict[Node, list[Node]] = {node: [] for node in diagram.nodes}
    for u, _, v in edges:
        around[u].append(v)
        around[v].append(u)
    while waiting:
        node = next((n for n in waiting if any(m in at for m in around[n])), waiting[0])
        waiting.remove(node)
        near = [at[other] for other in around[node] if other in at] or [0j]
        x, y = fmean(p.real for p in near), fmean(p.imag for p in near)
        y = max(y, len(rows) - 1) + 1 if y > (len(rows) - 1) / 2 else min(y, 0) - 1
        spots = (complex(x + k // 2 * (-1) ** k, y) for k in range(1, 2 * len(diagram.nodes) + 4))
        at[node] = next(s for s in spots if all(abs(s - other) > 0.9 for other in taken))
        taken.append(at[node])
    return at


def _rows(found: Mapping[Node, Cell], edges: list[Edge]) -> list[Node]:
    """In the order of declaration, but causes at one time above their effects.

    A row that hangs from the first alone goes above it, if another is in its way below.
    """
    rows = list(dict.fromkeys(cell.row for cell in found.values()))
    above: dict[Node, list[Node]] = {row: [] for row in rows}
    for u, mark, v in edges:
        if mark == "->" and u in found and v in found and found[u].time == found[v].time:
            above[found[v].row].append(found[u].row)
    sorter = TopologicalSorter(above)
    try:
        sorter.prepare()
    except CycleError:
        return rows
    ordered: list[Node] = []
    ready: list[Node] = []
    while sorter.is_active():
        ready = sorted([*ready, *sorter.get_ready()], key=rows.index)
        ordered.append(ready.pop(0))
        sorter.done(ordered[-1])
    joined = [{found[u].row, found[v].row} for u, _, v in edges if u in found and v in found]
    for row in ordered[2:]:
        if {other for pair in joined if row in pair for other in pair} == {row, ordered[0]}:
            return [row, *(other for other in ordered if other != row)]
    return ordered
