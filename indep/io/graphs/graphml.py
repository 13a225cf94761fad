"""GraphML, as networkx, igraph, Gephi and yEd write it.

networkx's reader is not used: it refuses mixed edges, and drops the arrowheads that yEd draws.
"""

import re
from collections.abc import Hashable
from typing import Any
from xml.etree import ElementTree

from indep.core.arrows import FLAGS, Declarations, is_set
from indep.core.graph import Edge, Graph
from indep.errors import UnknownNameError
from indep.io import extras
from indep.io.conventions import LATENT_KEYS, position, upward
from indep.io.faults import check_printable, fault
from indep.io.graphs import yed
from indep.io.graphs.renaming import renamed
from indep.io.markup import Element

_WANTED = {
    "name",
    "label",
    "x",
    "y",
    "pos",
    "mark",
    "description",
    extras.KEY,
    *LATENT_KEYS,
    *FLAGS,
}
_IS_SERIAL = re.compile(r"n?\d+(?:::n\d+)*").fullmatch  # an id that a program made up


def parse(root: Element) -> Declarations:
    top = root.one("graph")
    if hyperedges := top.all(".//hyperedge"):
        raise fault(hyperedges[0].line, "hyperedges are not supported")
    node_keys, edge_keys = _Keys(root, "node"), _Keys(root, "edge")
    nodes: dict[Hashable, dict[str, Any]] = {}
    for node in top.all(".//node"):
        if node.need("id") in nodes:
            raise fault(node.line, f"a second node has the id {node.need('id')!r}")
        nodes[node.need("id")] = _drawn(node, node_keys.data(node))
    edges: list[Edge] = []
    heads = yed.Arrowheads(root)
    for graph in [top, *top.all(".//graph")]:
        directed = graph.get("edgedefault", top.get("edgedefault")) != "undirected"
        for edge in graph.all("edge"):
            u, v = edge.need("source"), edge.need("target")
            for end in u, v:
                if end not in nodes:
                    raise fault(edge.line, UnknownNameError.among(end, nodes))
            edges.append((u, _mark(edge, edge_keys.data(edge), heads, directed), v))
    names = {node: str(node) for node in nodes}
    if all(map(_IS_SERIAL, names.values())):
        names = {k: data.get("name") or data.get("label") or str(k) for k, data in nodes.items()}
    return renamed(nodes, edges, names)


class _Keys:
    """What the `<data>` of nodes, or of edges, is called, and its defaults."""

    def __init__(self, root: Element, kind: str):
        self.names: dict[str | None, str] = {}
        self.defaults: dict[str, str] = {}
        for key in root.all("key"):
            name = key.get("attr.name", key.need("id")).lower()
            if name in _WANTED and key.get("for", "all") in (kind, "all"):
                self.names[key.need("id")] = name
                if default := key.findtext("default"):
                    self.defaults[name] = default

    def data(self, element: Element) -> dict[str, str]:
        own = ((self.names.get(each.get("key")), each.text) for each in element.all("data"))
        return self.defaults | {name: text for name, text in own if name and text}


def _drawn(node: Element, data: dict[str, str]) -> dict[str, Any]:
    """A node's data, with what yEd shows in place of it. Gephi's y grows upward."""
    found: dict[str, Any] = {**data, "isGroup": node.find("graph") is not None}
    found["pos"] = data.get("pos") or upward((data.get("x"), data.get("y")))
    return found | yed.drawing(node)


def _mark(edge: Element, data: dict[str, str], heads: yed.Arrowheads, directed: bool) -> str:
    if data.get("mark"):
        return data["mark"].strip()
    if data.get("description") == "U":  # causaleffect has two such arrows for a confounder
        return "<->"
    return heads.mark(edge) or ("->" if is_set(edge.get("directed", directed)) else "--")


def compose(graph: Graph) -> str:
    """Where the edges are mixed, each has a `mark`, as in `Graph.to_networkx`."""
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    body = ElementTree.Element(
        "graph", edgedefault="undirected" if graph.kind == "undirected" else "directed"
    )
    keys: dict[str, tuple[str, str]] = {}

    def add(tag: str, attributes: dict[str, str], data: dict[str, str]) -> None:
        check_printable([*attributes.values(), *data.values()], "GraphML")
        element = ElementTree.SubElement(body, tag, attributes)
        for key, text in data.items():
            keys[key] = tag, "boolean" if key in ("latent", *FLAGS) else "string"
            ElementTree.SubElement(element, "data", key=key).text = text

    for node in graph.nodes:
        said = graph.attributes.get(node, {})
        data = {flag: "true" for flag in FLAGS if flag in said}
        data |= {"latent": "true"} if node in graph.latent else {}
        data |= {"name": str(node), "label": said["label"]} if "label" in said else {}
        data |= {"pos": ",".join(place)} if (place := position(said)) else {}
        data |= {extras.KEY: rest} if (rest := extras.packed(said, FLAGS)) else {}
        add("node", {"id": str(node)}, data)
    mixed = graph.kind not in ("dag", "undirected")
    for u, mark, v in graph.edges:
        add("edge", {"source": str(u), "target": str(v)}, {"mark": mark} if mixed else {})
    for key, (tag, kind) in keys.items():
        declared = {"id": key, "for": tag, "attr.name": key, "attr.type": kind}
        ElementTree.SubElement(root, "key", declared)
    root.append(body)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
