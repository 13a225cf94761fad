"""dagitty before 2016: a line for each node, an empty line, then children or a 0/1 matrix."""

import re
from collections.abc import Hashable
from urllib.parse import unquote

from indep.core.arrows import Declarations
from indep.core.conventions import describe, downward
from indep.errors import UnknownNameError
from indep.formats.faults import fault

_NODE = re.compile(r"\s*+(\S++)\s++([\dEOAU]++)\s++@(\S++)\s*+")
_ROLES = {"E": "exposure", "O": "outcome", "A": "adjusted", "U": "latent"}


def parse(text: str) -> Declarations:
    found = Declarations()
    rows: list[tuple[int, list[str]]] = []
    for line, content in enumerate(text.split("\n"), 1):
        if not rows and (node := _NODE.fullmatch(content)) and node[2] not in found.nodes:
            roles = {role: True for letter, role in _ROLES.items() if letter in node[2]}
            describe(found, unquote(node[1]), {**roles, "pos": downward(node[3].split(","))})
        elif row := [unquote(word) for word in content.split() if not word.startswith("@")]:
            rows.append((line, row))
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
