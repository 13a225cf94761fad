"""DOT. Graphviz parses it, and an edge is what Graphviz would draw."""

import re
from collections.abc import Hashable, Mapping
from html import unescape
from typing import TYPE_CHECKING

from indep.core import indices
from indep.core.declarations import Declarations
from indep.errors import IndepError, ParseError
from indep.io import dialects, extras, graphviz
from indep.io.conventions import (
    EDGE_KEYS,
    LATENT_KEYS,
    NODE_FLAGS,
    NODE_KEYS,
    ends_of,
    is_latent,
    position,
    upward,
)
from indep.io.diagram import Data, Diagram, node_data
from indep.io.faults import check_printable, shown
from indep.io.graphs.dot_screen import GUARD, OTHER, screened, string

if TYPE_CHECKING:
    from indep.core.graph import Graph

_GRAPH_KEYS = ("kind", "rankdir", "rank", "labelloc", "labeljust")
_KEYS = {*NODE_KEYS, *EDGE_KEYS, *_GRAPH_KEYS, *dialects.KEYS, "key"}
_PAINT = ("color", "fillcolor", "fontcolor", "penwidth")
_ROLE_KEYS = (*LATENT_KEYS, *NODE_FLAGS)
_ESCAPES = {"n": "\n", "l": "\n", "r": "\n", "\\": "\\"}
_ARROWS = {"-": "none", ">": "normal", "o": "odot"}
_WAYS = {"->": {}, "<->": {"dir": "both"}, "--": {"dir": "none"}}
_IS_BARE = re.compile(r"(?a)(?!(?i:node|edge|(?:di|sub)?graph|strict)\Z)[^\W\d]\w*").fullmatch
_STYLE = re.compile(r"(?:(?:solid|dashed|dotted|bold)\b[, ]*)+")  # those that hide nothing


def parse(text: str) -> Declarations:
    try:
        dot = graphviz.parse(screened(text, _KEYS))
    except ParseError as error:
        raise ParseError(str(error).replace(GUARD, "")) from None
    diagram = Diagram(dot.directed, attributes=_data(dot.attributes))
    for node, said in dot.nodes.items():
        data = diagram.nodes[_plain(node)] = _data(said, _plain(node))
        if data.get("style") == "dashed" and is_latent(data):  # as we write it
            del data["style"]
    for u, v, said in dot.edges:
        data = _data(said)
        if "xlabel" in data:
            data.setdefault("label", data.pop("xlabel"))
        diagram.edges.append((_plain(u), _plain(v), data))
    _refuse_roles(diagram.attributes, ("plate", *_ROLE_KEYS))
    _enter(diagram, dot.subgraphs)
    if all("name" in data for data in diagram.nodes.values()) and diagram.is_numbered():
        diagram.rename({node: data.pop("name") for node, data in diagram.nodes.items()})  # igraph's
    return dialects.with_texts(diagram, besides=("width", "cluster", "key"))


def _plain(text: str) -> str:
    return text.removeprefix(GUARD)


def _data(said: Mapping[str, str], node: str = "") -> Data:
    """Attributes with Graphviz's escapes undone, and with y growing downward."""
    data: Data = {
        key.removeprefix(OTHER): _plain(text)
        for key, text in said.items()
        if key != "ignored" and (text != GUARD or key == "label")  # an empty value is not set
    }
    if data.get("label") == r"\N":  # the default, which Graphviz sometimes spells out
        del data["label"]
    if "label" in data:
        escapes = {**_ESCAPES, "N": node}
        data["label"] = unescape(re.sub(r"\\(.)", lambda m: escapes.get(m[1], m[0]), data["label"]))
    if "pos" in data:
        data["pos"] = upward(data["pos"].rstrip("!").split(","))
    return data


def _refuse_roles(said: Data, keys: tuple[str, ...]) -> None:
    for key in filter(said.get, keys):
        raise IndepError(f"{key}= describes the graph here; for its nodes write node [{key}=...]")


def _corner(said: Data) -> str:
    """Where a box has its label: `br` is the bottom right."""
    return str(said.get("labelloc", "")[:1] + said.get("labeljust", "")[:1])


def _enter(diagram: Diagram, subgraphs: list[graphviz.Subgraph]) -> None:
    """Take rows and plates from subgraphs. A plate says so, or has its label where plates do."""
    for subgraph in subgraphs:
        said, nodes = _data(subgraph.attributes), list(map(_plain, subgraph.nodes))
        _refuse_roles(said, _ROLE_KEYS)
        if said.get("rank") == "same" and len(nodes) > 1:
            diagram.rows.append(list(nodes))
        plate = said.get("plate")
        is_cluster = subgraph.name.startswith("cluster")
        inherits = _corner(diagram.attributes) == "br"
        if is_cluster and _corner(said) == "br" and not inherits:
            plate = plate or said.get("label")
        for data in map(diagram.nodes.__getitem__, nodes):
            if is_cluster:
                data["cluster"] = subgraph.name
            if plate and plate not in (around := indices.plates(data.get("plate", ""))):
                data["plate"] = ",".join([*around, plate])
        _enter(diagram, subgraph.subgraphs)


def compose(graph: "Graph") -> str:
    found, latent = graph._declarations(), graph.latent
    undirected = graph.kind == "undirected" and not graph.drawing.edges
    options = dict(found.options)
    said = {key: options.pop(key) for key in ("rankdir", "label") if options.get(key)}
    said |= {"kind": found.kind, extras.KEY: extras.of_graph(Declarations(options=options))}
    lines = [f"graph{_list(said)}"] if any(said.values()) else []
    for node in found.nodes:
        data = _node(node, found.attributes.get(node, {}), node in latent)
        lines.append(f"{_id(node)}{_list(data)}")
    link = "--" if undirected else "->"
    for edge in found.edges:
        data = _edge(found.edge_attributes.get(edge, {}))
        u, mark, v = edge
        if mark not in _WAYS:
            tail, head = (_ARROWS[end] for end in ends_of(mark))
            data |= {"dir": "both", "arrowtail": tail, "arrowhead": head}
        elif not undirected:
            data |= _WAYS[mark]
        lines.append(f"{_id(u)} {link} {_id(v)}{_list(data)}")
    lines += [f"{{rank=same; {'; '.join(map(_id, row))}}}" for row in found.rows]
    body = "".join(f"\t{line}\n" for line in lines)
    return f"{'graph' if undirected else 'digraph'} {{\n{body}}}\n"


def _node(node: Hashable, said: Mapping[str, str], latent: bool) -> dict[str, str]:
    paint = _paint(said)
    said = {key: text for key, text in said.items() if key not in paint}
    data = node_data(said, latent)
    if re.search(r"[\\\0-\x1f]", data.get("plate", "")):  # DOT has no escapes but in labels
        data[extras.KEY] = extras.packed(said, data.keys() - {"plate"})
        del data["plate"]
    if latent:
        data |= {"observed": "no", "style": "dashed"}  # for DoWhy, and for the eye
    if "label" in said or re.search(r"[\\&]|^%", str(node)):
        data["label"] = said.get("label", str(node))
    if pos := upward(position(said)):
        data["pos"] = f"{pos}!"
    return data | paint


def _paint(said: Mapping[str, str]) -> dict[str, str]:
    return {key: said[key] for key in _PAINT if re.fullmatch(r"[\w#.]+", said.get(key, ""))}


def _edge(said: Mapping[str, str]) -> dict[str, str]:
    data = _paint(said) | ({"label": said["label"]} if "label" in said else {})
    if _STYLE.fullmatch(said.get("style", "")):
        data["style"] = said["style"]
    if said.get("decorative") == "":
        data["decorative"] = "true"
    return data | {extras.KEY: extras.pack({k: v for k, v in said.items() if k not in data})}


def _list(data: Mapping[str, str]) -> str:
    """A list of attributes, without the empty ones."""
    parts = []
    for key, text in data.items():
        if key == "label":
            text = text.replace("\\", "\\\\").replace("&", "&amp;")
        if text:
            check_printable([text], "DOT")
            parts.append(f"{key}={text if _IS_BARE(text) else string(text)}")
    return f" [{' '.join(parts)}]" if parts else ""


def _id(node: object) -> str:
    """In quotes, a backslash can't stand before a quote or a line end. In angle brackets it can."""
    check_printable([text := str(node)], "DOT")
    if _IS_BARE(text):
        return text
    if not re.search(r'\\(?:["\n]|\Z)', text):
        return string(text)
    if re.search("[<>]|^[-%]", text):
        raise IndepError(f"DOT can't hold the name {shown(text)}")
    return f"<{text}>"
