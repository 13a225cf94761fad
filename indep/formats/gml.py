"""GML, as networkx, DoWhy, igraph and yEd write it. networkx parses it."""

import re
from collections.abc import Mapping
from typing import Any

import networkx as nx

from indep.core.arrows import MAX_NESTING, Declarations
from indep.core.conventions import MARK_OF_HEADS, downward, upward
from indep.errors import IndepError, ParseError
from indep.formats.faults import fault
from indep.formats.renaming import renamed

_PIECE = re.compile(r'"[^"]*+"?|#.*+|\bgraph\s*+\[|[][]')


def parse(text: str) -> Declarations:
    graph = _networkx(_prepared(text))
    nodes, names = {}, {}
    for node, data in graph.nodes(data=True):
        drawn = _graphics(data)
        pos = downward((drawn.get("x"), drawn.get("y"))) or upward(data.get("pos"))
        nodes[node] = {**data, "label": None, "pos": pos or data.get("pos")}
        known = (data.get("label"), data.get("name"), node)
        names[node] = str(next((name for name in known if name not in (None, "")), ""))
    edges = [(u, _mark(data, graph.is_directed()), v) for u, v, data in graph.edges(data=True)]
    return renamed(nodes, edges, names)


def _prepared(text: str) -> str:
    """Fit for networkx, which recurses, and takes two edges on one pair only in a multigraph."""
    depth = 0

    def piece(match: re.Match[str]) -> str:
        nonlocal depth
        if match[0][0] == '"':  # networkx loses its way in a string of several lines
            return match[0].replace("\n", "&#10;") + "\n" * match[0].count("\n")
        if match[0][0] == "#":
            return ""
        if (depth := depth + (-1 if match[0] == "]" else 1)) > MAX_NESTING:
            raise ParseError.at(text, match.start(), f"nested more than {MAX_NESTING} deep")
        return f"{match[0]} multigraph 1 " if len(match[0]) > 1 else match[0]

    return _PIECE.sub(piece, text)


def _networkx(text: str) -> Any:
    try:
        return nx.parse_gml(text.split("\n"), label=None)  # type: ignore[call-overload]
    except nx.NetworkXError as error:
        if placed := re.fullmatch(r"(?s)(.*) at \((\d+), \d+\)", str(error)):
            raise fault(int(placed[2]), f"bad GML: {placed[1][:100]}") from None
        raise IndepError(f"bad GML: {str(error)[:200]}") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise IndepError("bad GML: a graph, node, edge or id has the wrong kind of value") from None


def _graphics(data: Mapping[str, Any]) -> Mapping[str, Any]:
    return graphics if isinstance(graphics := data.get("graphics"), dict) else {}


def _mark(data: Mapping[str, Any], directed: bool) -> Any:
    drawn = _graphics(data)
    if "mark" in data:
        return data["mark"]
    if "sourceArrow" in drawn or "targetArrow" in drawn:  # yEd
        tail, head = (drawn.get(end, "none") != "none" for end in ("sourceArrow", "targetArrow"))
        return MARK_OF_HEADS[tail, head]
    return "->" if directed else "--"
