"""A table with an edge to a row. Its header says which columns are the two ends."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from typing import Literal
from unicodedata import normalize
from urllib.parse import parse_qsl, urlencode

from indep.core import words
from indep.core.cells import guarded
from indep.core.declarations import FLAGS, ROLES, Declarations, is_set
from indep.core.edges import REVERSED, Edge
from indep.core.graph import Graph
from indep.core.progress import track
from indep.errors import IndepError
from indep.io import extras
from indep.io.conventions import describe
from indep.io.faults import check_printable, fault, shown
from indep.io.tables.delimited import Row

# A spreadsheet would take -> for a formula, so the marks are written as words.
_WORDS = {"->": "directed", "--": "undirected", "<->": "bidirected"}
_ENDS = [
    ("from", "to"), ("source", "target"), ("cause", "effect"), ("parent", "child"), ("if", "then"),
    ("tail", "head"), ("src", "dst"), ("source", "destination"), ("origin", "destination"),
    ("start", "end"), ("name", "to"), ("node1", "node2"), ("variable1", "variable2"),
]  # fmt: skip
_MARKS = {
    **{mark: mark for mark in REVERSED},
    **{mark.replace("o", "@"): mark for mark in REVERSED},  # as dagitty has its circles
    **{word: mark for mark, word in _WORDS.items()},
    "-->": "->", "<--": "<-", "---": "--", "-": "--", "→": "->", "←": "<-", "↔": "<->",
}  # fmt: skip
_MARK_COLUMNS = ("mark", "type", "edgetype", "edge", "direction", "dependency", "interaction", "e")
_WEIGHT_COLUMNS = ("weight", "value", "freq", "edge", "present", "adjacent", "connected")
_OF_ENDS = ("label", "pos", extras.KEY)  # in columns such as `from_label`
_RANK = "rank=same"  # among the graph's attributes, the key of a row of its figure
_IS_ARROW = re.compile(r"[-<o@]-+[->o@]|->|<-|<?=+>|[→←↔]").fullmatch
_IS_ZERO = re.compile(r"(?i)0+(?:[.,]0*)?|false").fullmatch


def _keys(header: list[str]) -> list[str]:
    """`From node` and `from_id` are `from`."""
    return [re.sub(r"[\W_]|(?<=.)(?:node|id)$", "", cell.lower()) for cell in header]


def columns(header: list[str]) -> tuple[int, int] | None:
    """Where the two ends are, if this is the header of an edge list."""
    keys = _keys(header)
    if keys[:3] == ["v", "w", "e"] or keys[:4] == ["", "v", "w", "e"]:  # dagitty's edges()
        return keys.index("v"), keys.index("w")
    return next(((keys.index(u), keys.index(v)) for u, v in _ENDS if u in keys and v in keys), None)


def parse(rows: list[Row], kind: str | None) -> Declarations:
    """The `kind` is the one that the caller declares, if any."""
    header, *body = rows = _without_row_names(rows)
    if ends := columns(header.cells):
        keys = _keys(header.cells)
        _check_shape(header, body)
    else:
        ends, keys, body = _without_header(rows), [], rows
        _check_shape(Row(0, [""] * len(header.cells)), body)
    column = {key: k for k, key in reversed(list(enumerate(keys))) if k not in ends}
    found = _of_the_graph(body, column)
    marks = _mark_column(body, keys, ends)
    if marks is None:
        cyclic = (kind or found.kind) in ("cyclic", "linear-cyclic")
        _check_arrows(body, keys, ends, both_ways=cyclic or "directed" in column)
    spelling: dict[str, str] = {}  # the first of each name, whose accents may be composed or not
    lone, declared = [], []
    for row in track(body, "rows", len(body)):
        u, v, mark = row.cell(ends[0]), row.cell(ends[1]), row.cell(marks).lower()
        if not (u.isascii() and v.isascii()):
            u, v = (spelling.setdefault(words.composed(end), end) for end in (u, v))
        if not u:
            raise fault(row.line, "this edge starts at no node")
        if not v and mark in ("node", *ROLES, *FLAGS):
            found.nodes[u] = None
            declared.append((u, mark))
        elif not v or (v == "NA" and mark == "na"):  # ggdag gives a childless node such a row
            lone.append((row.line, u))
        elif marks is not None and mark not in _MARKS:
            raise fault(row.line, f"{shown(mark)} is not one of the marks {' '.join(REVERSED)}")
        else:
            found.nodes[u] = found.nodes[v] = None
            plain = (
                "--" if "directed" in column and not is_set(row.cell(column["directed"])) else "->"
            )
            found.edges.append(edge := (u, _MARKS.get(mark, plain), v))
            if column and (said := _of_an_edge(row, column, marks)):
                found.edge_attributes[edge] = said
    for line, node in lone:
        if node not in found.nodes:
            cause = "has no other end; for a node without edges, put node in a column `mark`"
            raise fault(line, f"the edge from {shown(node)} {cause}")
    meant = {node for node, _ in declared}
    for names, doubt in _doubtful(found):
        if not meant.issuperset(names):
            line = next(row.line for row in body if names[-1] in row.cells)
            raise fault(line, f"{doubt}; if it is meant, declare it with node in a column `mark`")
    _describe_ends(found, body, keys, ends)
    for node, role in declared:
        if role != "node":
            found.attributes.setdefault(node, {})[role] = ""
    return found


def _of_the_graph(body: list[Row], column: dict[str, int]) -> Declarations:
    """What the columns `graph_kind` and `graph_attributes` say, in any row."""
    found = Declarations()
    for row in body if column.keys() & {"graphkind", "graphattributes"} else ():
        if kind := row.cell(column.get("graphkind")).lower():
            if found.kind not in ("", kind):
                raise fault(row.line, f"the graph's kind was {found.kind}, but here is {kind}")
            found.kind = kind
        for key, text in parse_qsl(row.cell(column.get("graphattributes")), True):
            if key == _RANK:
                found.rows.append([node for node, _ in parse_qsl(text, True)])
            else:
                found.options[key] = text
    return found


def _of_an_edge(row: Row, column: dict[str, int], marks: int | None) -> dict[str, str]:
    said = extras.unpacked(row.cell(column[extras.KEY])) if extras.KEY in column else {}
    if "label" in column and column["label"] != marks and (label := row.cell(column["label"])):
        said["label"] = label
    return said


def _without_row_names(rows: list[Row]) -> list[Row]:
    """R's write.table counts the rows in a first column, and has no header cell for that."""
    header, *body = rows
    width = len(header.cells) + 1
    if all(len(row.cells) == width and row.cells[0] == str(k) for k, row in enumerate(body, 1)):
        return [header, *(Row(row.line, row.cells[1:]) for row in body)] if body[1:] else rows
    return rows


def _check_shape(header: Row, body: list[Row]) -> None:
    for row in body:
        if row.cells == header.cells:
            raise fault(row.line, "the header comes again here; keep one table to a file")
        if any(row.cells[len(header.cells) :]):
            cause = f"this row has more cells than the {len(header.cells)} of the first"
            raise fault(row.line, cause)


def _check_arrows(body: list[Row], keys: list[str], ends: tuple[int, int], both_ways: bool) -> None:
    """With no marks to say otherwise each row is an arrow, so refuse rows that may mean less."""
    weights = [k for k, key in enumerate(keys) if key in _WEIGHT_COLUMNS]
    lines: dict[tuple[str, str], int] = {}
    for row in body:
        u, v = row.cell(ends[0]), row.cell(ends[1])
        for k in weights:
            if _IS_ZERO(row.cell(k)):
                raise fault(
                    row.line,
                    f"with {keys[k]} {row.cell(k)}, this may be an edge or the lack of one; "
                    "delete such rows, or add a column `mark` that says -> or --",
                )
        if u != v and (v, u) in lines and not both_ways:
            raise fault(
                row.line,
                f"{words.name(u)} -> {words.name(v)} makes a cycle with line {lines[v, u]}; "
                "for an undirected edge, add a column `mark` that says -- or ->; "
                'for feedback, say kind="cyclic" or --kind cyclic',
            )
        lines[u, v] = row.line


def _doubtful(found: Declarations) -> Iterator[tuple[list[str], str]]:
    """Names that are more likely slips than nodes. Each needs a row of its own to be believed."""
    names = dict.fromkeys(map(str, found.nodes))
    for alike in _lookalikes(names):
        yield alike, f"{alike[0]!a} and {alike[1]!a} look like one node"
    for name in names:
        parts = name.replace(";", ",").split(",")
        if parts[1:] and all(part.strip() in names for part in parts):
            yield [name], f"{shown(name)} looks like several nodes, but a row is one edge"
    if "NA" in names and all(u != "NA" for u, _, _ in found.edges):
        yield ["NA"], "NA looks like a missing value"


def _lookalikes(names: Collection[str]) -> list[list[str]]:
    """Names that differ only as a retyped cell does. Short ones, such as x and X, are meant."""
    groups: dict[str, list[str]] = {}
    for name in names:
        key = " ".join(normalize("NFKC", name).split()).rstrip(".")
        if key.endswith(".0") and key[:-2].isdigit():  # a column of numbers that became floats
            key = key[:-2]
        groups.setdefault(key.casefold() if len(key) > 2 else key, []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def _describe_ends(
    found: Declarations, body: list[Row], keys: list[str], ends: tuple[int, int]
) -> None:
    said: dict[str, dict[str, str]] = {}
    for end in ends if keys else ():
        for key in (key for key in _OF_ENDS if keys[end] + key in keys):
            column = keys.index(keys[end] + key)
            for row in body:
                if (text := row.cell(column)) and row.cell(end) in found.nodes:
                    said.setdefault(row.cell(end), {})[key] = text
    for node, data in said.items():
        describe(found, node, data)
        extras.restore(found, node, data)


def _without_header(rows: list[Row]) -> tuple[int, int]:
    """A first row with names that we don't know is an edge only if its nodes come up again."""
    first, *rest = rows
    ends = (0, 2) if _IS_ARROW(first.cell(1)) or first.cell(1) in REVERSED else (0, 1)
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
    for row in (row for row in rows if len(row.cells) > 2):
        for k, cell in enumerate(row.cells):
            named = not keys or (k < len(keys) and keys[k] in _MARK_COLUMNS)
            if k not in ends and (
                _IS_ARROW(cell) or (named and cell != "-" and cell.lower() in _MARKS)
            ):
                return k
    return None


def compose(graph: Graph, *, delimiter: str = ",") -> str:
    """Only the columns that say something are written, so a bare DAG has `from` and `to` alone."""
    found = graph._declarations()
    edges: list[Edge] = [(str(u), mark, str(v)) for u, mark, v in found.edges]
    spelled = Declarations(dict.fromkeys(map(str, found.nodes)), edges)
    if "" in spelled.nodes:
        raise IndepError("an empty name would not read back from CSV")
    joined = {node for u, _, v in edges for node in (u, v)}
    doubtful = {name for names, _ in _doubtful(spelled) for name in names}
    rows = []
    for node in found.nodes:
        roles = [role for role in ROLES if node in getattr(graph, role)]
        if not roles and (str(node) not in joined or str(node) in doubtful):
            roles = ["node"]
        rows += [{"from": str(node), "mark": role} for role in roles]
    for u, mark, v in found.edges:
        row = {"from": str(u), "to": str(v), "mark": _WORDS.get(mark, mark)}
        if said := dict(found.edge_attributes.get((u, mark, v), {})):
            row["label"] = said.pop("label") if _is_plain(said.get("label", "")) else ""
            row[extras.KEY] = urlencode(said)
        rows.append(row)
    ranks = [(_RANK, urlencode([(str(node), "") for node in row])) for row in found.rows]
    whole = {
        "graph_kind": found.kind,
        "graph_attributes": urlencode([*found.options.items(), *ranks]),
    }
    if rows:
        rows[0] |= whole
    elif any(whole.values()):
        raise IndepError("a graph without nodes has no row in which to say more of it")
    of_ends = {
        str(node): {**said, extras.KEY: extras.packed(said, ROLES)}
        for node, said in found.attributes.items()
    }
    header = ["from", "to", "mark"]
    for key in (key for key in _OF_ENDS if any(said.get(key) for said in of_ends.values())):
        for end in ("from", "to"):
            header.append(f"{end}_{key}")
            for row in rows:
                row[header[-1]] = of_ends.get(row.get(end, ""), {}).get(key, "")
    header += [key for key in ("label", extras.KEY, *whole) if any(row.get(key) for row in rows)]
    if len(header) == 3 and all(row["mark"] == "directed" for row in rows):
        del header[2]
    return _as_text([header, *([row.get(key, "") for key in header] for row in rows)], delimiter)


def _is_plain(text: str) -> bool:
    return bool(text) and text == text.strip() and text.isprintable()


def _as_text(rows: list[list[str]], delimiter: str) -> str:
    texts = {cell for row in rows for cell in row}
    check_printable(texts, "CSV")
    for text in texts:
        if text != text.strip() or "\n#" in text:
            raise IndepError(f"{text[:40]!r} would not read back from CSV")
    cells = {text: guarded(text) for text in texts}
    hashed = any(text.startswith("#") for text in texts)  # its row would be a comment
    quoting: Literal[0, 1] = csv.QUOTE_ALL if hashed else csv.QUOTE_MINIMAL
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n", quoting=quoting)
    writer.writerows(map(cells.get, row) for row in rows)
    return file.getvalue()
