"""`Graph`: immutable, and checked once, when it is built."""

import os
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import chain
from math import isnan
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias

from indep.core import arrows, words
from indep.core.orientation import Pattern
from indep.errors import IndepError
from indep.kernel import HEAD, TAIL, Wiring

if TYPE_CHECKING:
    import networkx as nx

Node: TypeAlias = Hashable
Nodes: TypeAlias = Node | Iterable[Node]
Edge: TypeAlias = tuple[Node, str, Node]
Kind: TypeAlias = Literal["dag", "undirected", "admg", "cpdag", "pdag"]
GraphLike: TypeAlias = Any  # a Graph, anything that Graph accepts, or a model

_ENDS = {"->": (TAIL, HEAD), "<-": (HEAD, TAIL), "--": (TAIL, TAIL), "<->": (HEAD, HEAD)}
_MISSING = ("NoneType", "NAType")  # the second is that of pandas.NA
MARKS = {ends: mark for mark, ends in _ENDS.items()}
KIND_NAMES = {
    "dag": "a DAG",
    "undirected": "an undirected graph",
    "admg": "a graph with <-> edges",
    "cpdag": "a CPDAG",
    "pdag": "a partly directed graph",
}


class Graph:
    """A graph whose edges are `->`, `--` or `<->`. Its `kind` follows from the marks.

    `source` is arrow text, a networkx or pydot graph, a model, or edges as `(u, v)` for an arrow
    or `(u, mark, v)`. `nodes` adds nodes, and comes first in the order of declaration.
    `attributes` maps nodes to texts such as `pos` and `label`, which don't count for equality.

    >>> g = Graph("D -> G <- I -> S; G -> L")
    >>> g.kind, g.nodes
    ('dag', ('D', 'G', 'I', 'S', 'L'))
    >>> sorted(g.parents("G"))
    ['D', 'I']
    """

    nodes: tuple[Node, ...]
    latent: frozenset[Node]
    _wiring: Wiring
    _marks: frozenset[str]
    _attributes: dict[Node, dict[str, str]]

    def __init__(
        self,
        source: GraphLike = (),
        *,
        nodes: Nodes = (),
        latent: Nodes = (),
        attributes: Mapping[Node, Mapping[str, str]] | None = None,
    ):
        found = _declarations(source)
        if isinstance(nodes, str | bytes) or not isinstance(nodes, Iterable):
            nodes = [] if nodes is None else [nodes]
        number, ends, marks = _number(chain(words.in_order(nodes), found.nodes), found.edges)
        names = tuple(number)
        vars(self).update(
            nodes=names, _wiring=Wiring(names, number, ends), _ends=ends, _marks=marks
        )
        described = {node: dict(texts) for node, texts in found.attributes.items()}
        for node, texts in (attributes or {}).items():
            described.setdefault(self.ordered([node])[0], {}).update(texts)
        hidden = frozenset(
            self.ordered(found.latent) + self.ordered(() if latent is None else latent)
        )
        vars(self).update(latent=hidden, _attributes=described)
        self._validate()

    def _rewired(self, wiring: Wiring, marks: frozenset[str]) -> "Graph":
        """This graph's nodes with other edges, which are trusted to be valid."""
        graph = object.__new__(Graph)
        vars(graph).update(
            nodes=self.nodes,
            latent=self.latent,
            _wiring=wiring,
            _marks=marks,
            _attributes=self._attributes,
        )
        return graph

    def _pattern(self) -> Pattern:
        """A copy of the edges that can be oriented, to come back through `from_pattern`."""
        return Pattern(len(self.nodes), self._ends)

    def _from_pattern(self, pattern: Pattern) -> "Graph":
        ends = pattern.ends()
        marks = frozenset(MARKS[TAIL, mark] for mark in {port & 1 for port in ends[1::2]})
        graph = self._rewired(Wiring(self.nodes, self._wiring.number, ends), marks)
        vars(graph)["_ends"] = ends
        return graph

    def _validate(self) -> None:
        if {"--", "<->"} <= self._marks:
            examples = (next(e for e in self.edges if e[1] == mark) for mark in ("--", "<->"))
            both = " and ".join(arrows.edge_statements(examples))
            raise IndepError(f"a graph can't have both -- and <-> edges, as in {both}")
        if {"--", "->"} <= self._marks:
            undirected = {frozenset((u, v)) for u, mark, v in self.edges if mark == "--"}
            for u, mark, v in self.edges:
                if mark == "->" and frozenset((u, v)) in undirected:
                    raise IndepError(f"{words.names([u, v])} are joined by both -> and --")
        if "->" in self._marks and len(order := self._wiring.topological()) < len(self.nodes):
            raise IndepError(f"the graph has a cycle: {self._cycle(set(order))}")

    def _cycle(self, acyclic: set[int]) -> str:
        """Climb from a node that could not be sorted until one comes up again."""
        node = next(node for node in range(len(self.nodes)) if node not in acyclic)
        step: dict[int, int] = {}
        while node not in step:
            step[node] = len(step)
            node = next(p for p in self._wiring.linked(node, HEAD, TAIL) if p not in acyclic)
        cycle = [words.name(self.nodes[k]) for k in (node, *reversed(list(step)[step[node] :]))]
        if len(cycle) > 30:
            cycle[20:-5] = [f"({len(cycle) - 25:,} more)"]
        return " -> ".join(cycle)

    @cached_property
    def _ends(self) -> list[int]:
        """The edges as the kernel's ports, two each. Only moral graphs start without them."""
        linked = self._wiring.linked
        pairs = ((u, v) for u in range(len(self.nodes)) for v in linked(u, TAIL, TAIL) if u < v)
        return [2 * node for pair in pairs for node in pair]

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        """The edges as `(u, mark, v)`, in the order of declaration."""
        nodes, ends = self.nodes, self._ends
        return tuple(
            (nodes[a >> 1], MARKS[a & 1, b & 1], nodes[b >> 1])
            for a, b in zip(ends[::2], ends[1::2], strict=True)
        )

    def edge(self, u: Node, mark: str, v: Node) -> Edge:
        """An edge of this graph, the way round that `edges` has it."""
        if mark == "->" or (mark != "<-" and (u, mark, v) in self._edge_set):
            return u, mark, v
        return v, "->" if mark == "<-" else mark, u

    @cached_property
    def _edge_set(self) -> frozenset[Edge]:
        return frozenset(self.edges)

    @cached_property
    def kind(self) -> Kind:
        """`dag`, `undirected`, `admg`, `cpdag` or `pdag`. A graph with no edges is a `dag`."""
        if "--" not in self._marks:
            return "admg" if "<->" in self._marks else "dag"
        if "->" not in self._marks:
            return "undirected"
        pattern = self._pattern()
        if pattern.extend():
            pattern.complete()
            if self._from_pattern(pattern) == self:
                return "cpdag"
        return "pdag"

    @property
    def partly_directed(self) -> bool:
        return "--" in self._marks and "->" in self._marks

    @property
    def _member(self) -> "Graph":
        """The graph that answers questions: this one or, if partly directed, a DAG of it."""
        return self._extension if self.partly_directed else self

    @cached_property
    def _extension(self) -> "Graph":
        pattern = self._pattern()
        if not pattern.extend():
            stuck = [
                node for node, rest in zip(self.nodes, pattern.undirected, strict=True) if rest
            ]
            raise IndepError(
                "this partly directed graph stands for no DAG: any directions for the -- edges "
                f"among {words.names(stuck, 8)} make a cycle or a new v-structure"
            )
        return self._from_pattern(pattern)

    @cached_property
    def _kernel(self) -> Wiring:
        """The wiring of `member`, kept at hand because a query costs less than finding it."""
        return self._member._wiring

    @cached_property
    def attributes(self) -> Mapping[Node, Mapping[str, str]]:
        """What was said of nodes besides their edges. A flag such as `exposure` has the text ''."""
        return MappingProxyType({k: MappingProxyType(v) for k, v in self._attributes.items()})

    @cached_property
    def observed(self) -> tuple[Node, ...]:
        """The nodes that are not latent."""
        return tuple(node for node in self.nodes if node not in self.latent)

    @cached_property
    def _ambiguous(self) -> frozenset[str]:
        """The names that would be ambiguous in text."""
        return words.ambiguous(self.nodes)

    def ordered(self, nodes: Nodes) -> list[Node]:
        """One node or several, checked, as a list in the order of declaration."""
        return [self.nodes[k] for k in sorted(set(self._wiring.numbers(nodes)))]

    def topological_order(self) -> list[Node]:
        """The nodes, parents before their children."""
        return [self.nodes[k] for k in self._wiring.topological()]

    def _linked(self, nodes: Nodes, *marks: str) -> frozenset[Node]:
        return frozenset(
            self.nodes[other]
            for node in self._wiring.numbers(nodes)
            for mark in marks
            for other in self._wiring.linked(node, *_ENDS[mark])
        )

    def parents(self, x: Nodes) -> frozenset[Node]:
        """The nodes with an arrow to x."""
        return self._linked(x, "<-")

    def children(self, x: Nodes) -> frozenset[Node]:
        """The nodes with an arrow from x."""
        return self._linked(x, "->")

    def spouses(self, x: Nodes) -> frozenset[Node]:
        """The nodes joined to x by `<->`."""
        return self._linked(x, "<->")

    def neighbors(self, x: Nodes) -> frozenset[Node]:
        """The nodes joined to x by an edge of any kind."""
        return self._linked(x, *_ENDS)

    def ancestors(self, x: Nodes) -> frozenset[Node]:
        """The nodes with a directed path to x, without x."""
        return frozenset(k for k, v in self._wiring.lineage(x, HEAD).items() if k is not v)

    def descendants(self, x: Nodes) -> frozenset[Node]:
        """The nodes with a directed path from x, without x."""
        return frozenset(k for k, v in self._wiring.lineage(x, TAIL).items() if k is not v)

    def subgraph(self, nodes: Nodes) -> "Graph":
        """The given nodes and the edges among them."""
        kept = dict.fromkeys(self.ordered(nodes))
        return self.with_edges([e for e in self.edges if e[0] in kept and e[2] in kept], kept)

    def with_edges(self, edges: Iterable[Edge], nodes: Iterable[Node] | None = None) -> "Graph":
        """A graph of these edges on `nodes` (all, by default), which keep what is said of them."""
        nodes = self.nodes if nodes is None else list(nodes)
        described = {node: self._attributes[node] for node in nodes if node in self._attributes}
        return Graph(
            edges, nodes=nodes, latent=self.latent.intersection(nodes), attributes=described
        )

    def to_networkx(self) -> "nx.Graph[Node]":
        """A `DiGraph` or `Graph`; for mixed edges, a `MultiDiGraph` with a `mark` on each."""
        import networkx as nx

        plain = {"dag": nx.DiGraph, "undirected": nx.Graph}.get(self.kind)
        graph: nx.Graph[Node] = (plain or nx.MultiDiGraph)()
        graph.add_nodes_from((node, self._attributes.get(node, {})) for node in self.nodes)
        graph.add_nodes_from((node, {"latent": True}) for node in self.latent)
        graph.add_edges_from((u, v, {} if plain else {"mark": m}) for u, m, v in self.edges)
        return graph

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "nodes": list(self.nodes),
            "edges": [list(edge) for edge in self.edges],
            "latent": self.ordered(self.latent),
        }

    def __str__(self) -> str:
        """Arrow text. With string nodes, it reads back as an equal graph."""
        joined = {node for u, _, v in self.edges for node in (u, v)}
        described = [
            arrows.node_statement(node, node in self.latent, self._attributes.get(node, {}))
            for node in self.nodes
            if node not in joined or node in self.latent or node in self._attributes
        ]
        return "; ".join(described + arrows.edge_statements(self.edges))

    def __repr__(self) -> str:
        if len(self.nodes) + len(self._ends) > 200:
            return (
                f"<Graph: {self.kind}, {len(self.nodes):,} nodes, {len(self._ends) // 2:,} edges>"
            )
        if all(isinstance(node, str) for node in self.nodes):
            return f"Graph({str(self)!r})"
        latent = f", latent={self.ordered(self.latent)}" * bool(self.latent)
        return f"Graph({list(self.edges)}, nodes={list(self.nodes)}{latent})"

    @cached_property
    def _identity(self) -> tuple[frozenset[Any], ...]:
        edges = (e if e[1] == "->" else (frozenset(e[::2]), e[1]) for e in self.edges)
        return frozenset(self.nodes), frozenset(edges), self.latent

    def __eq__(self, other: object) -> bool:
        return self._identity == other._identity if isinstance(other, Graph) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity)

    def __contains__(self, node: Node) -> bool:
        return node in self._wiring.number

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Graph can't be changed; build a new one")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (_declarations(self),)


def as_graph(g: GraphLike) -> Graph:
    """`g` itself, a model's graph, or a new graph. Nothing is cached, so nothing goes stale."""
    if isinstance(g, Graph):
        return g
    own = getattr(g, "graph", None)
    return own if isinstance(own, Graph) else Graph(g)


def _declarations(source: GraphLike) -> arrows.Declarations:
    if isinstance(source, str):
        if "." in source and os.path.isfile(source):  # else it would pass for one node's name
            raise IndepError(f"{source!r} is a file, not arrow text; use indep.read")
        return arrows.parse(source)
    if isinstance(source, arrows.Declarations):
        return source
    if isinstance(graph := source, Graph) or isinstance(
        graph := getattr(source, "graph", 0), Graph
    ):
        return arrows.Declarations(
            dict.fromkeys(graph.nodes), list(graph.edges), list(graph.latent), graph._attributes
        )
    from indep.io import objects  # the one import from a higher layer, for `Graph(anything)`

    return objects.declarations(words.in_order(source))


def _number(
    nodes: Iterable[Node], edges: Iterable[Edge]
) -> tuple[dict[Node, int], list[int], frozenset[str]]:
    """Number the nodes as they come, and turn each distinct edge into its two ports."""
    number: dict[Node, int] = {}
    distinct: dict[tuple[int, int], tuple[int, int]] = {}
    marks = set()
    try:
        for node in nodes:
            number.setdefault(node, len(number))
        for u, mark, v in edges:
            if not isinstance(mark, str) or mark not in _ENDS:
                raise IndepError(f"the mark in {(u, mark, v)!r} is not one of ->, <-, -- and <->")
            here, there = _ENDS[mark]
            a = 2 * number.setdefault(u, len(number)) + here
            b = 2 * number.setdefault(v, len(number)) + there
            if a >> 1 == b >> 1:
                raise IndepError(f"{words.name(u)} has an edge to itself (a self-loop)")
            distinct.setdefault((a, b) if a < b else (b, a), (b, a) if here > there else (a, b))
            marks.add(mark)
    except TypeError as error:
        raise IndepError(f"a node must be hashable: {error}") from None
    for node in number if set(map(type, number)) - {str, int, tuple} else ():
        if type(node).__name__ in _MISSING or (isinstance(node, float) and isnan(node)):
            raise IndepError(f"{node} can't be a node: it stands for a missing value")
    ends = list(chain.from_iterable(distinct.values()))
    return number, ends, frozenset("->" if mark == "<-" else mark for mark in marks)
