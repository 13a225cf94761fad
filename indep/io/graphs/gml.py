"""GML, as networkx, DoWhy, igraph and yEd write it. networkx parses it."""

import re
from collections.abc import Mapping
from typing import Any

import networkx as nx

from indep import limits
from indep.core.declarations import Declarations
from indep.core.progress import track
from indep.errors import IndepError
from indep.io import dialects
from indep.io.conventions import downward, upward
from indep.io.diagram import Data, Diagram
from indep.io.faults import fault
from indep.io.graphs import yed

_ARROWS = ("sourceArrow", "targetArrow")  # yEd's
_PIECE = re.compile(
    r'"[^"]*+"?|#.*+|\bgraph\s*+\[|[][]|(?P<directed>\bdirected(?=\s++\d))'
    r"|(?<=\s)(?P<number>NaN|[-+]?Inf|[-+]?\d++[eE][-+]?\d++)(?!\w)"
)


def parse(text: str) -> Declarations:
    graph = _networkx(_prepared(text))
    # networkx calls a node by its label. igraph has a name for that, and the label is for show.
    keys = ("name", "label") if text.lstrip().startswith('Creator "igraph') else ("label", "name")
    diagram = Diagram(bool(graph.graph.get("said_directed")), attributes=graph.graph)
    for node, data in graph.nodes(data=True):
        drawn = _graphics(data)
        pos = downward((drawn.get("x"), drawn.get("y"))) or upward(data.get("pos"))
        diagram.nodes[node] = {**data, "pos": pos or data.get("pos")}
    diagram.edges = [(u, v, _edge(data)) for u, v, data in graph.edges(data=True)]
    names = {}
    for node, data in diagram.without_groups().items():
        known = (*map(data.get, keys), node)
        names[node] = str(next((name for name in known if name not in (None, "")), ""))
    diagram.rename(names)
    return dialects.declarations(diagram)


def _prepared(text: str) -> str:
    """Fit for networkx, which recurses, and keeps edges as they are only in a MultiDiGraph."""
    depth = 0

    def piece(match: re.Match[str]) -> str:
        nonlocal depth
        if match[0][0] == '"':  # networkx loses its way in a string of several lines
            return match[0].replace("\n", "&#10;") + "\n" * match[0].count("\n")
        if match["number"]:  # as igraph spells them
            return match[0].upper().replace("E", ".0E")
        if match["directed"]:
            return "said_directed"
        if match[0][0] == "#":
            return ""
        limits.NESTING.check(depth := depth + (-1 if match[0] == "]" else 1))
        return f"{match[0]} directed 1 multigraph 1 " if len(match[0]) > 1 else match[0]

    return _PIECE.sub(piece, text)


def _networkx(text: str) -> Any:
    lines = text.split("\n")
    try:
        return nx.parse_gml(track(lines, "lines", len(lines)), label=None)  # type: ignore[call-overload]
    except nx.NetworkXError as error:
        if placed := re.fullmatch(r"(?s)(.*) at \((\d+), \d+\)", str(error)):
            raise fault(int(placed[2]), f"bad GML: {placed[1][:100]}") from None
        raise IndepError(f"bad GML: {str(error)[:200]}") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise IndepError("bad GML: a graph, node, edge or id has the wrong kind of value") from None


def _graphics(data: Mapping[str, Any]) -> Mapping[str, Any]:
    return graphics if isinstance(graphics := data.get("graphics"), dict) else {}


def _edge(data: Data) -> Data:
    drawn = _graphics(data)
    if "said_directed" in data:
        data["directed"] = data["said_directed"]
    if not drawn.keys().isdisjoint(_ARROWS):
        data.setdefault("mark", yed.mark(*(str(drawn.get(end, "none")) for end in _ARROWS)))
    return data
