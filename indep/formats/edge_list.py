"""A table with an edge to a row. Its header says which columns are the two ends."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from indep.core import words
from indep.core.arrows import Declarations
from indep.formats.faults import fault, shown

WORDS = {"->": "directed", "--": "undirected", "<->": "bidirected"}

_ENDS = [
    ("from", "to"), ("source", "target"), ("cause", "effect"), ("parent", "child"), ("if", "then"),
    ("tail", "head"), ("src", "dst"), ("source", "destination"), ("origin", "destination"),
    ("start", "end"), ("name", "to"), ("node1", "node2"), ("variable1", "variable2"),
]  # fmt: skip
_MARKS = {
    **{mark: mark for mark in ("->", "<-", "--", "<->")},
    **{word: mark for mark, word in WORDS.items()},
    "-->": "->",
    "<--": "<-",
    "---": "--",
    "-": "--",
    "→": "->",
    "←": "<-",
    "↔": "<->",
}
_MARK_COLUMNS = ("mark", "type", "edgetype", "edge", "direction", "dependency", "interaction", "e")
_IS_ARROW = re.compile(r"[-<o@]-+[->o@]|->|<-|[→←↔]").fullmatch


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def _keys(header: list[str]) -> list[str]:
    """`From node` and `from_id` are `from`."""
    return [re.sub(r"[\W_]|(?<=.)(?:node|id)$", "", cell.lower()) for cell in header]


def columns(header: list[str]) -> tuple[int, int] | None:
    """Where the two ends are, if this is the header of an edge list."""
    keys = _keys(header)
    if keys[:3] == ["v", "w", "e"] or keys[:4] == ["", "v", "w", "e"]:  # dagitty's edges()
        return keys.index("v"), keys.index("w")
    return next(((keys.index(u), keys.index(v)) for u, v in _ENDS if u in keys and v in keys), None)


def parse(rows: list[Row]) -> Declarations:
    header = rows[0]
    if ends := columns(header.cells):
        rows, keys = rows[1:], _keys(header.cells)
    else:
        ends, keys = _without_header(rows), []
    marks = _mark_column(rows, keys, ends)
    found, lone, declared = Declarations(), [], set()
    lines: dict[tuple[str, str], int] = {}
    for row in rows:
        if keys and row.cells == header.cells:
            raise fault(row.line, "the header comes again here; keep one table to a file")
        if any(row.cells[len(header.cells) :]):
            raise fault(
                row.line, f"this row has more cells than the {len(header.cells)} of the first"
            )
        u, v, mark = row.cell(ends[0]), row.cell(ends[1]), row.cell(marks).lower()
        if not u:
            raise fault(row.line, "this edge starts at no node")
        if not v and mark in ("node", "latent"):
            found.nodes[u] = None
            declared.add(u)
            found.latent += [u] if mark == "latent" else []
        elif not v or (v == "NA" and mark == "na"):  # ggdag gives a childless node such a row
            lone.append((row.line, u))
        elif marks is not None and mark not in _MARKS:
            raise fault(row.line, f"{shown(mark)} is not one of the marks ->, <-, -- and <->")
        else:
            found.nodes[u] = found.nodes[v] = None
            found.edges.append((u, _MARKS.get(mark, "->"), v))
            if marks is None and u != v and (v, u) in lines:
                raise fault(
                    row.line,
                    f"{words.name(u)} -> {words.name(v)} makes a cycle with line {lines[v, u]}; "
                    "for an undirected edge, add a column `mark` that says -- or ->",
                )
            lines[u, v] = row.line
    for line, node in lone:
        if node not in found.nodes:
            cause = "has no other end; for a node without edges, put node in a column `mark`"
            raise fault(line, f"the edge from {shown(node)} {cause}")
    for alike in lookalikes(map(str, found.nodes)):
        if not declared.issuperset(alike):
            raise fault(
                next(row.line for row in rows if alike[1] in row.cells),
                f"{alike[0]!a} and {alike[1]!a} look like one node; spell them alike or, "
                "if they are two, give each a row with node in a column `mark`",
            )
    return found


def lookalikes(names: Iterable[str]) -> list[list[str]]:
    """Names that differ only as a retyped cell does. Short ones, such as x and X, are meant."""
    groups: dict[str, list[str]] = {}
    for name in names:
        key = " ".join(normalize("NFKC", name).split()).rstrip(".")
        groups.setdefault(key.casefold() if len(key) > 2 else key, []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def _without_header(rows: list[Row]) -> tuple[int, int]:
    """A first row with names that we don't know is an edge only if its nodes come up again."""
    first, *rest = rows
    ends = (0, 2) if _IS_ARROW(first.cell(1)) or first.cell(1) == "--" else (0, 1)
    later = {row.cell(k) for row in rest for k in ends}
    extra = [cell for k, cell in enumerate(first.cells) if k not in ends]
    plain = all(cell in _MARKS or re.fullmatch(r"[-+.,\deE]*", cell) for cell in extra)
    connected = ends[1] == 2 or not rest or any(first.cell(k) in later for k in ends)
    if len(extra) > 1 or not (plain and connected):
        cause = "can't tell which columns are an edge's ends; name them from and to in a header"
        raise fault(first.line, cause)
    return ends


def _mark_column(rows: list[Row], keys: list[str], ends: tuple[int, int]) -> int | None:
    """The column that holds arrows, or words for them under a name such as `type`."""
    if "mark" in keys:
        return keys.index("mark")
    for row in rows:
        for k, cell in enumerate(row.cells):
            named = not keys or (k < len(keys) and keys[k] in _MARK_COLUMNS)
            if k not in ends and (
                _IS_ARROW(cell) or (named and cell != "-" and cell.lower() in _MARKS)
            ):
                return k
    return None
