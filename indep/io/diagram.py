"""A graph as other tools keep it: nodes and edges, each with its attributes.

DOT, Mermaid, GML, GraphML, networkx and igraph all come in as a `Diagram`, so that an attribute
means the same by every route.
"""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from indep.core import words
from indep.core.declarations import DECLARED_KINDS, Declarations
from indep.errors import IndepError
from indep.io import conventions, extras

Data: TypeAlias = dict[str, Any]


@dataclass
class Diagram:
    """`attributes` are the whole graph's, and `rows` are nodes to be drawn side by side."""

    directed: bool = True
    nodes: dict[Hashable, Data] = field(default_factory=dict)
    edges: list[tuple[Hashable, Hashable, Data]] = field(default_factory=list)
    attributes: Data = field(default_factory=dict)
    rows: list[list[Hashable]] = field(default_factory=list)

    def rename(self, names: Mapping[Hashable, Hashable]) -> None:
        """Put the names that people know in place of ids. A node without one is left out."""
        for name, count in Counter(names.values()).most_common(1):
            if count > 1:
                raise IndepError(
                    f"{count:,} nodes are called {words.name(name)}; give each its own name"
                )
        self.nodes = {names[node]: data for node, data in self.nodes.items() if node in names}
        self.edges = [(names[u], names[v], data) for u, v, data in self.edges]
        self.rows = [[names[node] for node in row if node in names] for row in self.rows]

    def is_numbered(self) -> bool:
        """Whether the ids count from 0."""
        return set(map(str, self.nodes)) == set(map(str, range(len(self.nodes))))

    def without_groups(self) -> dict[Hashable, Data]:
        """The nodes, but for yEd's boxes that only hold others."""
        joined = {end for edge in self.edges for end in edge[:2]}
        return {k: data for k, data in self.nodes.items() if k in joined or not data.get("isGroup")}

    def declarations(self) -> Declarations:
        found = Declarations(dict.fromkeys(self.nodes), rows=self.rows)
        for node, data in self.nodes.items():
            if data:
                conventions.refuse_misspelt(node, data)
                conventions.describe(found, node, data)
                extras.restore(found, node, data)
        plain = "->" if self.directed else "--"
        for u, v, data in self.edges:
            if data:
                self._join(found, u, v, data)
            else:
                found.edges.append((u, plain, v))
        texts = {k: v for k, v in self.attributes.items() if v and isinstance(v, str)}
        found.options = {key: texts[key] for key in ("rankdir", "label") if key in texts}
        kind = texts.get("kind", "").lower()
        found.kind = kind if kind in DECLARED_KINDS else ""  # others follow from the marks
        if extras.KEY in texts:
            extras.restore_graph(found, texts[extras.KEY])
        return found

    def _join(self, found: Declarations, u: Hashable, v: Hashable, data: Data) -> None:
        try:
            mark = conventions.edge_mark(data, self.directed)
            said = conventions.edge_attributes(data)
        except IndepError as error:
            raise IndepError(f"on the edge of {words.names([u, v])}, {error}") from None
        if mark:
            found.edges.append((u, mark, v))
        if mark and said:
            found.edge_attributes.setdefault((u, mark, v), {}).update(said)


def node_data(said: Mapping[str, str], latent: bool) -> dict[str, str]:
    """A node's attributes as `Diagram.declarations` reads them back, but for label and position."""
    data = {flag: "true" for flag in conventions.NODE_FLAGS if said.get(flag) == ""}
    if said.get("plate", "") not in conventions.MISSING:
        data["plate"] = said["plate"]
    if rest := extras.packed(said, data):
        data[extras.KEY] = rest
    if latent or "unobserved" in said.get("label", "").lower():  # the label alone would say so
        data["latent"] = "true" if latent else "false"
    return data
