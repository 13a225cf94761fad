"""dagitty before 2016: a line for each node, an empty line, then children or a 0/1 matrix."""

import re
from collections.abc import Hashable
from urllib.parse import unquote

from indep.core.declarations import Declarations
from indep.core.progress import track
from indep.errors import UnknownNameError
from indep.io.conventions import describe, downward
from indep.io.faults import fault, shown

_NODE = re.compile(r"(\S++)\s++([\dEOAU]++)(?:\s++@(\S++))?")
_ROLES = {"E": "exposure", "O": "outcome", "A": "adjusted", "U": "latent"}


def parse(text: str) -> Declarations:
    found, listing_nodes = Declarations(), True
    rows: list[tuple[int, list[str]]] = []
    for line, content in enumerate(map(str.strip, track(text.split("\n"), "lines")), 1):
        if not content:
            listing_nodes = not found.nodes
        elif not listing_nodes:
            if row := [unquote(word) for word in content.split() if not word.startswith("@")]:
                rows.append((line, row))
        elif node := _NODE.fullmatch(content):
            roles = {role: True for letter, role in _ROLES.items() if letter in node[2]}
            pos = downward((node[3] or "").split(","))
            describe(found, unquote(node[1]), {**roles, "pos": pos})
        else:
            raise fault(line, f"expected a node such as X E @0,1, found {shown(content)}")
    nodes = list(found.nodes)
    pairs: dict[tuple[Hashable, Hashable], None] = {}
    if rows and all(word in ("0", "1") for _, row in rows for word in row):
        if {len(rows), *(len(row) for _, row in rows)} != {len(nodes)}:
            raise fault(rows[0][0], "the matrix needs a row and a column for each node")
        for u, (_, row) in zip(nodes, rows, strict=True):
            pairs |= {(u, v): None for v, cell in zip(nodes, row, strict=True) if cell == "1"}
    else:
        for line, row in rows:
            for word in row:
                if word not in found.nodes:
                    raise fault(line, UnknownNameError.among(word, nodes))
            pairs |= {(row[0], v): None for v in row[1:]}
    found.edges = [(u, "<->" if (v, u) in pairs else "->", v) for u, v in pairs]
    return found
