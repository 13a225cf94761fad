"""GraphML, as networkx, igraph, Gephi, Cytoscape and yEd write it.

networkx's reader is not used: it refuses mixed edges, and drops the arrowheads that yEd draws.
"""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from indep.core.declarations import Declarations
from indep.errors import UnknownNameError
from indep.io import dialects, extras
from indep.io.conventions import NODE_FLAGS, NODE_KEYS, position, upward
from indep.io.diagram import Data, Diagram, node_data
from indep.io.faults import check_printable, fault
from indep.io.graphs import yed
from indep.io.markup import Element

if TYPE_CHECKING:
    from indep.core.graph import Graph

_IS_SERIAL = re.compile(r"n?\d+(?:::n\d+)*").fullmatch  # an id that a program made up


def parse(root: Element) -> Declarations:
    top = root.one("graph")
    if hyperedges := top.all(".//hyperedge"):
        raise fault(hyperedges[0].line, "hyperedges are not supported")
    directed = top.get("edgedefault") != "undirected"
    diagram = Diagram(directed, attributes=_Keys(root, "graph").data(top))
    node_keys, edge_keys = _Keys(root, "node"), _Keys(root, "edge")
    for node in top.all(".//node"):
        if node.need("id") in diagram.nodes:
            raise fault(node.line, f"a second node has the id {node.need('id')!r}")
        diagram.nodes[node.need("id")] = _drawn(node, node_keys.data(node))
    heads = yed.Arrowheads(root)
    for graph in [top, *top.all(".//graph")]:
        inner = graph.get("edgedefault", top.get("edgedefault")) != "undirected"
        for edge in graph.all("edge"):
            u, v, data = edge.need("source"), edge.need("target"), edge_keys.data(edge)
            for end in u, v:
                if end not in diagram.nodes:
                    raise fault(edge.line, UnknownNameError.among(end, diagram.nodes))
            if "directed" in edge.attrib or inner != directed:
                data["directed"] = edge.get("directed", inner)
            # causaleffect draws a confounder as two arrows that are described as U.
            if mark := "<->" if data.get("description") == "U" else heads.mark(edge):
                data.setdefault("mark", mark)
            diagram.edges.append((u, v, data))
    nodes = diagram.without_groups()
    if all(_IS_SERIAL(str(node)) for node in diagram.nodes):
        diagram.rename({k: data.get("name") or data.get("label") or k for k, data in nodes.items()})
    else:
        diagram.nodes = nodes
    return dialects.declarations(diagram)


class _Keys:
    """What the `<data>` of the graph, of nodes or of edges is called, and its defaults."""

    def __init__(self, root: Element, kind: str):
        keys = [key for key in root.all("key") if key.get("for", "all") in (kind, "all")]
        names = {key: key.get("attr.name", key.need("id")).lower() for key in keys}
        if "suid" in names.values():  # in Cytoscape, what is selected was merely clicked on
            names = {key: name for key, name in names.items() if name != "selected"}
        self.names = {key.get("id"): name for key, name in names.items()}
        self.defaults = {
            name: text
            for key, name in names.items()
            if (text := key.findtext("default")) and (kind == "node" or name not in NODE_KEYS)
        }

    def data(self, element: Element) -> Data:
        own = ((self.names.get(each.get("key")), each.text) for each in element.all("data"))
        return self.defaults | {name: text for name, text in own if name and text}


def _drawn(node: Element, data: Data) -> Data:
    """A node's data, with what yEd shows in place of it. Gephi's y grows upward."""
    if node.find("graph") is not None:
        data["isGroup"] = True
    if "x" in data:
        data.setdefault("pos", upward((data["x"], data.get("y"))))
    return data | yed.drawing(node)


def compose(graph: "Graph") -> str:
    """Where the edges are mixed, each has a `mark`, as in `Graph.to_networkx`.

    What is only drawn is packed, so that other programs don't take it for nodes and edges.
    """
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    body = ElementTree.Element(
        "graph", edgedefault="undirected" if graph.kind == "undirected" else "directed"
    )
    keys: dict[tuple[str, str], str] = {}

    def describe(element: ElementTree.Element, data: Mapping[str, str]) -> None:
        check_printable([*element.attrib.values(), *data.values()], "GraphML")
        for name, text in data.items():
            if text:
                key = name if element.tag == "node" or name == "mark" else f"{element.tag}_{name}"
                keys[element.tag, name] = key
                ElementTree.SubElement(element, "data", key=key).text = text

    found = graph._declarations()
    kind, found.kind = found.kind, ""
    describe(body, {"kind": kind, extras.KEY: extras.of_graph(found)})
    for node in graph.nodes:
        said = graph.attributes.get(node, {})
        data = node_data(said, node in graph.latent)
        data |= {"name": str(node), "label": said["label"]} if "label" in said else {}
        data |= {"pos": ",".join(position(said) or ())}
        describe(ElementTree.SubElement(body, "node", id=str(node)), data)
    mixed = graph.kind not in ("dag", "undirected")
    for u, mark, v in graph.edges:
        element = ElementTree.SubElement(body, "edge", source=str(u), target=str(v))
        describe(element, {"mark": mark} if mixed else {})
    for (tag, name), key in keys.items():
        values = "boolean" if name in ("latent", *NODE_FLAGS) else "string"
        declared = {"id": key, "for": tag, "attr.name": name, "attr.type": values}
        ElementTree.SubElement(root, "key", declared)
    root.append(body)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
