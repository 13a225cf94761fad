"""Points in a diagram that only let lines bend, fork or meet. They are no variables."""

import re
from collections import defaultdict
from collections.abc import Hashable

from indep import limits
from indep.core import words
from indep.errors import IndepError
from indep.io.conventions import edge_mark
from indep.io.diagram import Data, Diagram

_HAIRLINE = re.compile(r"0|0?\.0(?:[01]\d*)?")  # a width below 0.02 inches


def _is_invisible(data: Data) -> bool:
    blank = data.get("label") == "" and data.get("shape") in ("none", "plain", "plaintext")
    no_size = data.get("shape") == "point" and _HAIRLINE.fullmatch(str(data.get("width")))
    return bool("invis" in str(data.get("style")) or blank or no_size)


def dissolve(diagram: Diagram) -> None:
    """Take the junctions out, and join the nodes whose arrows ran through them."""
    unseen = {node for node, data in diagram.nodes.items() if data and _is_invisible(data)}
    points = unseen | {k for k, data in diagram.nodes.items() if data.get("shape") == "point"}
    if not points:
        return
    sources: dict[Hashable, dict[Hashable, None]] = defaultdict(dict)
    targets: dict[Hashable, dict[Hashable, None]] = defaultdict(dict)
    met: set[Hashable] = set()  # by a line without a head
    crossed: set[Hashable] = set()  # by an edge that is neither such a line nor an arrow
    for u, v, data in diagram.edges:
        if mark := (u in points or v in points) and edge_mark(data, diagram.directed):
            if mark == "<-" or (mark == "--" and v not in points):
                u, v = v, u
            targets[u][v] = sources[v][u] = None
            if mark == "--":
                met.update((u, v))
            elif mark not in ("->", "<-"):
                crossed.update((u, v))
    heads = any(edge_mark(data, diagram.directed) != "--" for _, _, data in diagram.edges)
    gone = set()
    for point in [node for node in diagram.nodes if node in points]:
        through = sources[point] and targets[point] and point not in crossed
        if through and (point in unseen or (point in met and heads)):
            gone.add(point)
        elif point in unseen and (point in met or point in crossed):
            raise IndepError(
                f"{words.name(point)} is invisible, and it is not clear which nodes its lines "
                "join; draw each edge from one variable to another"
            )
        elif point in unseen and (sources[point] or targets[point]):
            diagram.nodes[point]["latent"] = True  # as where an error term's arrow starts
        elif point in unseen:
            gone.add(point)
    diagram.edges = [edge for edge in diagram.edges if gone.isdisjoint(edge[:2])]
    for start in [node for node in diagram.nodes if node not in gone]:
        passed = [point for point in targets[start] if point in gone]
        seen = set(passed)
        for point in passed:
            ahead = [node for node in targets[point] if node not in seen]
            seen.update(ahead)
            passed += (node for node in ahead if node in gone)
            diagram.edges += [(start, v, {"mark": "->"}) for v in ahead if v not in gone]
        limits.DECLARED_EDGES.check(len(diagram.edges))
    diagram.rename({node: node for node in diagram.nodes if node not in gone})
