"""`Graph`: immutable, and checked once, when it is built."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias, cast

from indep.core import ancestral, arrows, feedback, indices, notebook, validation, words
from indep.core.arguments import several
from indep.core.declarations import FLAGS, ROLES, Declarations, is_set
from indep.core.drawing import take_drawing
from indep.core.edges import CIRCLES, ENDS, REVERSED, forward, identity, numbered
from indep.core.edges import MARKS as MARKS
from indep.core.orientation import Pattern
from indep.core.validation import KIND_NAMES as KIND_NAMES
from indep.errors import IndepError
from indep.kernel import HEAD, TAIL, Wiring

if TYPE_CHECKING:
    import networkx as nx

    from indep.core.drawing import Drawing

Node: TypeAlias = Hashable
Nodes: TypeAlias = Node | Iterable[Node]
Edge: TypeAlias = tuple[Node, str, Node]
Kind: TypeAlias = Literal[
    "dag", "undirected", "admg", "cpdag", "pdag", "mag", "pag", "cyclic", "linear-cyclic"
]
GraphLike: TypeAlias = Any  # a Graph, anything that Graph accepts, or a model


class Graph:
    """A graph whose edges are `->`, `--` and `<->` or, in a PAG, `o->`, `o-o` and `o--`.

    `source` is text, another library's graph, a model, or edges as `(u, v)` for an arrow or
    `(u, mark, v)`. `nodes` adds nodes, and comes first in the order of declaration. A `latent` node
    is never observed, a `fixed` one is a constant, a `deterministic` one is a function of its
    parents, and a `selected` one is always conditioned on. `kind` follows from the marks, unless it
    is declared as `mag`, `pag`, `cyclic` or `linear-cyclic`. `attributes` maps nodes to texts such
    as `plate`, `pos` and `label`; of those, only roles and plates count for equality.

    >>> g = Graph("D -> G <- I -> S; G -> L")
    >>> g.kind, g.nodes
    ('dag', ('D', 'G', 'I', 'S', 'L'))
    >>> sorted(g.parents("G"))
    ['D', 'I']
    """

    nodes: tuple[Node, ...]
    latent: frozenset[Node]
    fixed: frozenset[Node]
    deterministic: frozenset[Node]
    selected: frozenset[Node]
    temporal: bool
    drawing: "Drawing"
    _declared: str
    _wiring: Wiring
    _plain: Wiring | None  # the wiring, if a search of it needs to know nothing more
    _has_roles: bool  # besides latent
    _is_template: bool  # it has plates or time
    _marks: frozenset[str]
    _plates: dict[Node, tuple[str, ...]]
    _attributes: dict[Node, dict[str, str]]
    _edge_attributes: dict[Hashable, dict[str, str]]  # by the edge's identity

    def __init__(
        self,
        source: GraphLike = (),
        *,
        nodes: Nodes = (),
        latent: Nodes = (),
        fixed: Nodes = (),
        deterministic: Nodes = (),
        selected: Nodes = (),
        kind: str | None = None,
        attributes: Mapping[Node, Mapping[str, str]] | None = None,
    ):
        found = _declarations(source)
        if attributes:
            found = replace(found, attributes=_merged(found.attributes, attributes))
        found, drawing = take_drawing(found)
        number, ends, marks = numbered(chain(several(nodes), found.nodes), found.edges)
        names = tuple(number)
        vars(self).update(
            nodes=names,
            drawing=drawing,
            temporal=indices.has_time(names),
            _wiring=Wiring(names, number, ends),
            _ends=ends,
            _marks=marks,
            _edge_attributes={identity(e): dict(v) for e, v in found.edge_attributes.items()},
        )
        if not marks.isdisjoint(CIRCLES):  # which the ports don't keep
            distinct: dict[Hashable, Edge] = {}
            for edge in found.edges:
                distinct.setdefault(identity(edge), forward(*edge))
            vars(self)["edges"] = tuple(distinct.values())
        self._describe(
            found, dict(zip(ROLES, (latent, fixed, deterministic, selected), strict=True))
        )
        self._validate(found.kind if kind is None else kind)

    def _describe(self, found: Declarations, named: dict[str, Nodes]) -> None:
        """Gather the roles, which come as arguments or as flags, and the plates."""
        self._wiring.numbers(list(found.attributes))  # which refuses an unknown node
        described = {node: dict(said) for node, said in found.attributes.items() if said}
        roles = {
            role: [] if of is None or (type(of) is tuple and not of) else self.ordered(of)
            for role, of in named.items()
        }
        if found.latent:
            roles["latent"] += self.ordered(found.latent)
        plates = {}
        for node, said in described.items():
            for role in roles.keys() & said.keys():
                if is_set(said[role]):
                    roles[role].append(node)
                if role == "latent" or not is_set(said[role]):
                    del said[role]
            if "plate" in said and (around := indices.plates(str(said["plate"]))):
                plates[node] = around
        for role in ROLES[1:]:  # as flags too, so that whatever keeps attributes keeps them
            for node in roles[role]:
                described.setdefault(node, {})[role] = ""
        vars(self).update(
            {role: frozenset(nodes) for role, nodes in roles.items()},
            _plates=plates,
            _attributes={node: said for node, said in described.items() if said},
        )

    def _validate(self, kind: str) -> None:
        vars(self)["_declared"] = validation.checked_kind(self, kind)
        self._settle()
        if kind and self._marks:
            validation.check_expected(self.kind, kind)
        if self.temporal or self._plates:
            indices.check_template(
                self.nodes, self.edges, self._plates, feedback=bool(self._declared)
            )

    def _settle(self) -> None:
        has_roles = bool(self.fixed or self.deterministic or self.selected)
        stands_in = self.partly_directed or self._declared in ("pag", "cyclic")
        is_template = bool(self._plates or self.temporal)
        plain = None if has_roles or stands_in or is_template else self._wiring
        vars(self).update(_has_roles=has_roles, _is_template=is_template, _plain=plain)

    def _rewired(self, wiring: Wiring, marks: frozenset[str]) -> "Graph":
        """This graph's nodes with other edges, which are trusted to be valid."""
        graph = object.__new__(Graph)
        vars(graph).update(self._besides_edges, _wiring=wiring, _marks=marks)
        says_more = self._has_roles or self._is_template or ("--" in marks and "->" in marks)
        vars(graph)["_plain"] = None if says_more else wiring
        return graph

    @cached_property
    def _besides_edges(self) -> dict[str, Any]:
        said = (
            "nodes",
            *ROLES,
            "temporal",
            "drawing",
            "_plates",
            "_attributes",
            "_edge_attributes",
        )
        kept = {key: vars(self)[key] for key in (*said, "_has_roles", "_is_template")}
        return {**kept, "_declared": ""}

    def _pattern(self) -> Pattern:
        """A copy of the edges that can be oriented, to come back through `_from_pattern`."""
        return Pattern(len(self.nodes), self._ends)

    def _from_pattern(self, pattern: Pattern) -> "Graph":
        ends = pattern.ends()
        marks = frozenset(MARKS[TAIL, mark] for mark in {port & 1 for port in ends[1::2]})
        graph = self._rewired(Wiring(self.nodes, self._wiring.number, ends), marks)
        vars(graph)["_ends"] = ends
        return graph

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
        u, mark, v = forward(u, mark, v)
        return (
            (u, mark, v)
            if REVERSED[mark] != mark or (u, mark, v) in self._edge_set
            else (v, mark, u)
        )

    def _mark(self, u: Node, v: Node) -> str:
        """The mark of the one edge between two nodes of a PAG, read from u to v."""
        return next(mark for mark in REVERSED if self.edge(u, mark, v) in self._edge_set)

    @cached_property
    def _edge_set(self) -> frozenset[Edge]:
        return frozenset(self.edges)

    @cached_property
    def kind(self) -> Kind:
        """What the marks make it, or what was declared. A graph with no edges is a `dag`."""
        if self._declared:
            return cast(Kind, self._declared)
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
        """Whether it is a CPDAG or a PDAG, with both `->` and `--`."""
        return "--" in self._marks and "->" in self._marks and not self._declared

    @property
    def _member(self) -> "Graph":
        """The graph that is searched: this one, or a stand-in whose first nodes are these."""
        if self.temporal:
            raise IndepError("this has no meaning for a template in time; unroll it first")
        return (
            self._stand_in if self.partly_directed or self._declared in ("pag", "cyclic") else self
        )

    @property
    def _oriented(self) -> "Graph":
        """The graph in whose edges a reason is given: this one or, if partly directed, a DAG."""
        return self._stand_in if self.partly_directed else self

    @cached_property
    def _constants(self) -> dict[Node, Literal["fixed", "selected"]]:
        nodes = self.ordered(self.fixed | self.selected)
        return {node: "fixed" if node in self.fixed else "selected" for node in nodes}

    @cached_property
    def _functions(self) -> dict[Node, frozenset[Node]]:
        """The parents of each deterministic node, unless it has a hidden one by `<->`."""
        nodes = self.ordered(self.deterministic)
        return {node: self.parents([node]) for node in nodes if not self.spouses([node])}

    @cached_property
    def _loops(self) -> dict[Node, int]:
        """Under σ-separation, the strongly connected component of each node on a cycle."""
        return feedback.loops(self.edges) if self._declared == "cyclic" else {}

    @cached_property
    def _stand_in(self) -> "Graph":
        if self._declared == "cyclic":
            inner = [feedback.Inner(node) for node in self.nodes if node in self._loops]
            split = Declarations(edges=list(feedback.split_edges(self.edges, self._loops)))
            split.latent, split.attributes = [*self.latent, *inner], self._attributes
            return Graph(split, nodes=[*self.nodes, *inner], kind="linear-cyclic")
        if self._declared == "pag":
            number, ends, marks = numbered(
                self.nodes, ancestral.representative(self.nodes, self.edges)
            )
            graph = self._rewired(Wiring(self.nodes, number, ends), marks)
            vars(graph).update(_ends=ends, _declared="mag")
            graph._settle()
            return graph
        pattern = self._pattern()
        if not pattern.extend():
            stuck = [
                node for node, rest in zip(self.nodes, pattern.undirected, strict=True) if rest
            ]
            cause = (
                f"it has the cycle {cycle}"
                if (cycle := validation.cycle(self._wiring))
                else f"any directions for the -- edges among {words.names(stuck, 8)} make a cycle "
                "or a new v-structure"
            )
            raise IndepError(f"this partly directed graph stands for no DAG: {cause}")
        return self._from_pattern(pattern)

    @cached_property
    def _kernel(self) -> Wiring:
        """The wiring of `_member`, kept at hand because a query costs less than finding it."""
        return self._member._wiring

    @cached_property
    def attributes(self) -> Mapping[Node, Mapping[str, str]]:
        """What was said of nodes besides their edges. A flag such as `exposure` has the text ''."""
        return MappingProxyType({k: MappingProxyType(v) for k, v in self._attributes.items()})

    @cached_property
    def edge_attributes(self) -> Mapping[Edge, Mapping[str, str]]:
        """What was said of edges, such as their `label`."""
        said = self._edge_attributes
        described = ((edge, said.get(identity(edge))) for edge in (self.edges if said else ()))
        return MappingProxyType({k: MappingProxyType(v) for k, v in described if v})

    @property
    def plates(self) -> Mapping[Node, tuple[str, ...]]:
        """The plates around each node that is in any, in the order of its indices."""
        return MappingProxyType(self._plates)

    @cached_property
    def observed(self) -> tuple[Node, ...]:
        """The nodes that vary and can be measured: those not latent, fixed or selected."""
        others = self.latent | self.fixed | self.selected
        return tuple(node for node in self.nodes if node not in others)

    @cached_property
    def _ambiguous(self) -> frozenset[str]:
        """The names that would be ambiguous in text."""
        return words.ambiguous(self.nodes)

    def _by_label(self, names: Iterable[Node]) -> list[Node]:
        """For a name that is no node's but is the label of just one, that node."""
        labelled: dict[Node, list[Node]] = {}
        for node, said in self._attributes.items():
            labelled.setdefault(said.get("label"), []).append(node)
        spelled = set(map(str, self.nodes)) if labelled else ()
        return [
            labelled[name][0] if len(labelled.get(name, ())) == 1 and name not in spelled else name
            for name in names
        ]

    def _flagged(self, *flags: str) -> list[Node]:
        """The nodes marked with any of these flags, such as `exposure`."""
        described = self._attributes.items()
        return self.ordered(
            [n for n, said in described if any(is_set(said.get(f, "no")) for f in flags)]
        )

    def ordered(self, nodes: Nodes) -> list[Node]:
        """One node or several, checked, as a list in the order of declaration."""
        return [self.nodes[k] for k in sorted(set(self._wiring.numbers(nodes)))]

    def topological_order(self) -> list[Node]:
        """The nodes, parents before their children. A graph with a cycle has no such order."""
        if len(order := self._acyclic_order()) < len(self.nodes):
            raise IndepError(f"no order fits the cycle {validation.cycle(self._wiring)}")
        return order

    def _acyclic_order(self) -> list[Node]:
        """The same for the nodes that are neither on a cycle nor below one."""
        return [self.nodes[k] for k in self._wiring.topological()]

    @cached_property
    def _definite(self) -> Wiring:
        """The wiring of the edges that have no circle."""
        if self._declared != "pag":
            return self._wiring
        number, ends, _ = numbered(self.nodes, (e for e in self.edges if e[1] not in CIRCLES))
        return Wiring(self.nodes, number, ends)

    def _linked(self, nodes: Nodes, *marks: str) -> frozenset[Node]:
        wiring = self._wiring if len(marks) > 1 else self._definite
        return frozenset(
            self.nodes[other]
            for node in wiring.numbers(nodes)
            for mark in marks
            for other in wiring.linked(node, *ENDS[mark])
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
        return self._linked(x, *ENDS)

    def ancestors(self, x: Nodes) -> frozenset[Node]:
        """The nodes with a directed path to x, without x."""
        return frozenset(k for k, v in self._definite.lineage(x, HEAD).items() if k is not v)

    def descendants(self, x: Nodes) -> frozenset[Node]:
        """The nodes with a directed path from x, without x."""
        return frozenset(k for k, v in self._definite.lineage(x, TAIL).items() if k is not v)

    def subgraph(self, nodes: Nodes) -> "Graph":
        """The given nodes and the edges among them."""
        kept = dict.fromkeys(self.ordered(nodes))
        edges = [edge for edge in self.edges if edge[0] in kept and edge[2] in kept]
        return self.with_edges(edges, kept, kind=self._declared)

    def with_edges(
        self, edges: Iterable[Edge], nodes: Iterable[Node] | None = None, *, kind: str = ""
    ) -> "Graph":
        """A graph of these edges on `nodes` (all, by default), which keep what is said of them."""
        kept = dict.fromkeys(self.nodes if nodes is None else nodes)
        described = {node: said for node, said in self._attributes.items() if node in kept}
        latent = list(self.latent.intersection(kept))
        graph = Graph(Declarations(kept, list(edges), latent, described, kind))
        vars(graph).update(
            _edge_attributes=self._edge_attributes,
            drawing=self.drawing.around(graph._wiring.number),
        )
        return graph

    def _declarations(self) -> Declarations:
        """All that is said of this graph, as a reader would give it."""
        found = Declarations(
            dict.fromkeys(self.nodes),
            list(self.edges),
            self.ordered(self.latent),
            {node: dict(said) for node, said in self._attributes.items()},
            self._declared,
            {edge: dict(said) for edge, said in self.edge_attributes.items()},
        )
        self.drawing.declare(found)
        return found

    def to_networkx(self) -> "nx.Graph[Node]":
        """A `DiGraph` or `Graph`; for mixed edges, a `MultiDiGraph` with a `mark` on each."""
        import networkx as nx

        plain = {"dag": nx.DiGraph, "undirected": nx.Graph}.get(self.kind)
        graph: nx.Graph[Node] = (plain or nx.MultiDiGraph)()
        if self._declared:
            graph.graph["kind"] = self._declared
        graph.add_nodes_from(self.nodes)
        for node, texts in self._attributes.items():  # networkx's writers would drop a flag's ""
            flags = {key: True for key in (*ROLES, *FLAGS) if texts.get(key) == ""}
            graph.nodes[node].update({**texts, **flags})
        graph.add_nodes_from((node, {"latent": True}) for node in self.latent)
        for edge in self.edges:
            said = dict(self.edge_attributes.get(edge, {}), **({} if plain else {"mark": edge[1]}))
            graph.add_edges_from([(edge[0], edge[2], said)])
        return graph

    def to_dict(self) -> dict[str, Any]:
        """Plain data. Roles other than `latent`, and plates, are there if the graph has any."""
        others = {role: self.ordered(getattr(self, role)) for role in ROLES[1:]}
        plates = {str(node): list(around) for node, around in self._plates.items()}
        return {
            "kind": self.kind,
            "nodes": list(self.nodes),
            "edges": [list(edge) for edge in self.edges],
            "latent": self.ordered(self.latent),
            **{key: value for key, value in {**others, "plates": plates}.items() if value},
        }

    def __str__(self) -> str:
        """Arrow text. With string nodes, it reads back as an equal graph."""
        text = "; ".join(arrows.statements(self._declarations()))
        plain = not self._declared or not self._marks.isdisjoint(CIRCLES)
        return text if plain else f"{self._declared} {{ {text} }}"

    def __repr__(self) -> str:
        if len(self.nodes) + 2 * (edges := self._wiring.edge_count) > 200:
            return f"<Graph: {self.kind}, {len(self.nodes):,} nodes, {edges:,} edges>"
        if all(isinstance(node, str) for node in self.nodes):
            return f"Graph({str(self)!r})"
        options: dict[str, object] = {role: self.ordered(getattr(self, role)) for role in ROLES}
        options["kind"] = self._declared
        options["attributes"] = {k: {"plate": self._attributes[k]["plate"]} for k in self._plates}
        said = "".join(f", {key}={value!r}" for key, value in options.items() if value)
        return f"Graph({list(self.edges)}, nodes={list(self.nodes)}{said})"

    _repr_svg_ = notebook.svg

    @cached_property
    def _identity(self) -> tuple[Hashable, ...]:
        parts = (self.nodes, map(identity, self.edges), self._plates.items())
        return *map(frozenset, parts), *(getattr(self, role) for role in ROLES), self._declared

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
        return Graph, (self._declarations(),)


def as_graph(g: GraphLike) -> Graph:
    """`g` itself, a model's graph, or a new graph. Nothing is cached, so nothing goes stale."""
    if isinstance(g, Graph):
        return g
    own = getattr(g, "graph", None)
    return own if isinstance(own, Graph) else Graph(g)


def _declarations(source: GraphLike) -> Declarations:
    if isinstance(source, Declarations):
        return source
    if isinstance(graph := source, Graph) or isinstance(
        graph := getattr(source, "graph", 0), Graph
    ):
        return graph._declarations()
    from indep.io import sources  # the one import from a higher layer, for `Graph(anything)`

    return sources.declarations(words.in_order(source))


def _merged(
    declared: dict[Node, dict[str, str]], added: Mapping[Node, Mapping[str, str]]
) -> dict[Node, dict[str, str]]:
    merged = dict(declared)
    for node, said in added.items():
        if not isinstance(said, Mapping):
            raise IndepError(
                f"the attributes of {words.name(node)} must be a mapping, not {said!r}"
            )
        merged[node] = {**merged.get(node, {}), **{str(k): str(v) for k, v in said.items()}}
        for key, value in merged[node].items():
            if key in said and (cause := arrows.misspelling(key, value)):
                raise IndepError(f"{words.name(node)} has the {cause}")
    return merged
