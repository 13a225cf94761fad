"""GML and GraphML join nodes by ids, and often keep the names that people know beside them."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

from indep.core import words
from indep.core.arrows import Declarations
from indep.core.graph import Edge
from indep.errors import IndepError
from indep.io import extras
from indep.io.conventions import describe


def renamed(
    nodes: Mapping[Hashable, Mapping[str, Any]], edges: list[Edge], names: Mapping[Hashable, str]
) -> Declarations:
    """The graph under its `names`. A box that only groups other nodes (`isGroup`) is no node."""
    joined = {end for u, _, v in edges for end in (u, v)}
    kept = [node for node, data in nodes.items() if node in joined or not data.get("isGroup")]
    for name, count in Counter(names[node] for node in kept).most_common(1):
        if count > 1:
            raise IndepError(
                f"{count:,} nodes are called {words.name(name)}; give each its own name"
            )
    found = Declarations(edges=[(names[u], mark, names[v]) for u, mark, v in edges])
    for node in kept:
        describe(found, names[node], nodes[node])
        extras.restore(found, names[node], nodes[node])
    return found
