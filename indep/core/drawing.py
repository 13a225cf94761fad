"""What a diagram shows that is no part of its model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from indep.core.declarations import Declarations, is_set
from indep.core.edges import REVERSED, Edge, Node, forward


@dataclass(frozen=True)
class Drawing:
    """Nodes and edges that are only drawn, with their attributes, and wishes for the layout."""

    nodes: Mapping[Node, Mapping[str, str]] = field(default_factory=dict)
    edges: Mapping[Edge, Mapping[str, str]] = field(default_factory=dict)
    rows: tuple[tuple[Node, ...], ...] = ()
    options: Mapping[str, str] = field(default_factory=dict)

    def around(self, kept: Collection[Node]) -> "Drawing":
        """The part that belongs with these nodes of the model."""
        edges = {
            edge: said
            for edge, said in self.edges.items()
            if all(end in kept or end in self.nodes for end in edge[::2])
        }
        cut_off = {end for edge in self.edges for end in edge[::2]}
        cut_off -= {end for edge in edges for end in edge[::2]}
        nodes = {node: said for node, said in self.nodes.items() if node not in cut_off}
        rows = (tuple(node for node in row if node in kept or node in nodes) for row in self.rows)
        return Drawing(nodes, edges, tuple(filter(None, rows)), self.options)

    def declare(self, found: Declarations) -> None:
        found.nodes.update(dict.fromkeys(self.nodes))
        found.attributes.update({node: dict(said) for node, said in self.nodes.items()})
        found.edges += self.edges
        found.edge_attributes.update({e: dict(said) for e, said in self.edges.items() if said})
        found.rows += map(list, self.rows)
        found.options.update(self.options)


_NOTHING = Drawing()


def _only_drawn(said: Mapping[str, str]) -> bool:
    return is_set(said.get("decorative", "no")) or is_set(said.get("ellipsis", "no"))


def take_drawing(found: Declarations) -> tuple[Declarations, Drawing]:
    """The model's own declarations, and the rest."""
    if not (found.attributes or found.edge_attributes or found.rows or found.options):
        return found, _NOTHING
    nodes = {node: said for node, said in found.attributes.items() if _only_drawn(said)}
    described = found.edge_attributes
    drawn = {edge: said for edge, said in described.items() if _only_drawn(said)}
    edges: dict[Edge, Mapping[str, str]] = {}
    if nodes or drawn:
        kept = []
        for edge in found.edges:
            if edge[1] in REVERSED and (edge in drawn or edge[0] in nodes or edge[2] in nodes):
                edges[forward(*edge)] = described.get(edge, {})
            else:
                kept.append(edge)
        ends = (end for edge in edges for end in edge[::2])
        found = replace(
            found,
            nodes=dict.fromkeys(node for node in (*found.nodes, *ends) if node not in nodes),
            edges=kept,
            attributes={k: said for k, said in found.attributes.items() if k not in nodes},
            edge_attributes={e: said for e, said in described.items() if forward(*e) not in edges},
        )
    return found, Drawing(nodes, edges, tuple(map(tuple, found.rows)), dict(found.options))
