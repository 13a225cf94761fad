"""A graph with plates or time, read as variables and the links between them."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from math import prod
from typing import Any, NamedTuple

from indep.core import indices
from indep.core.declarations import ROLES
from indep.core.graph import KIND_NAMES, Graph, Node
from indep.errors import IndepError
from indep.structure import roles

TIME = "t"

# These pick out the nodes of one question, so they hold only at the time where they are written.
_ONE_TIME = ("exposure", "outcome", "adjusted")
_NOT_COPIED = ("plate", "pos", *ROLES)


@dataclass(eq=False)
class Variable:
    """What has a copy for each index of its `plates` and, if it is `timed`, for each time."""

    graph: Graph = field(repr=False)
    name: Node
    timed: bool = False
    plates: tuple[str, ...] = ()
    roles: set[str] = field(default_factory=set)
    attributes: dict[str, str] = field(default_factory=dict)
    at_time: dict[int, dict[str, str]] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        """Variables are told apart by identity, so a copied result needs its graph's own."""
        return _variable_of, (self.graph, self.name)

    def copy_name(
        self, index: tuple[int | None, ...], time: int | None = None, relation: str = ""
    ) -> Node:
        if not index and time is None:
            return self.name
        stem = indices.split(self.name)
        return indices.Indexed(stem.variable, stem.copy + index, time, relation).name


class Link(NamedTuple):
    """An edge between the copies that agree on their shared plates; `u` is `lag` earlier."""

    u: Variable
    mark: str
    v: Variable
    lag: int
    attributes: Mapping[str, str]


class Template:
    """`variables` are in the order of declaration, and `order` has parents before children."""

    def __init__(self, graph: Graph):
        self.graph = graph
        self.variables: dict[Node, Variable] = {}
        written = {node: self._declare(node) for node in graph.nodes}
        self.names = frozenset(self.variables)
        links: dict[Hashable, Link] = {}
        for edge in graph.edges:
            (u, start), mark, (v, end) = written[edge[0]], edge[1], written[edge[2]]
            lag = 0 if start is None or end is None else end - start
            link = Link(u, mark, v, lag, graph.edge_attributes.get(edge, {}))
            links.setdefault(link[:4], link if lag >= 0 else link._replace(u=v, v=u, lag=-lag))
        self.links = list(links.values())
        self.longest_lag = max((link.lag for link in self.links), default=0)
        self.latest = max((time for _, time in written.values() if time is not None), default=0)
        self.plates = list(dict.fromkeys(p for v in self.variables.values() for p in v.plates))
        if graph.temporal and TIME in self.plates:
            raise IndepError(f"in a template in time, no plate can be called {TIME}")
        self.axes = [*self.plates, TIME] if graph.temporal else self.plates
        self.order = self._topological()
        spouses = {v for link in self.links if link.mark == "<->" for v in (link.u, link.v)}
        self.functions = {v for v in self.order if "deterministic" in v.roles} - spouses
        self.colliders = spouses | {link.v for link in self.links if link.mark == "->"}
        # Whether later times can matter to a claim that does not name them.
        self.looks_ahead = any(
            link.mark == "--" or (link.mark == "->" and link.u.timed and not link.v.timed)
            for link in self.links
        ) or any(v.timed and v.roles & {"fixed", "selected"} for v in self.colliders)

    def __reduce__(self) -> tuple[Any, ...]:
        return template_of, (self.graph,)

    def _declare(self, node: Node) -> tuple[Variable, int | None]:
        """What is said of a variable at one time, or without a time, holds at every time."""
        graph = self.graph
        part = indices.split(node) if graph.temporal else indices.Indexed(node)
        name = node if part.time is None else part.timeless
        variable = self.variables.setdefault(name, Variable(graph, name))
        variable.timed |= part.time is not None
        variable.plates = graph.plates.get(node, variable.plates)
        variable.roles.update(role for role in ROLES if node in getattr(graph, role))
        for key, value in graph.attributes.get(node, {}).items():
            if key in _ONE_TIME and part.time is not None:
                variable.at_time.setdefault(part.time, {})[key] = value
            elif key not in _NOT_COPIED and not (key == "label" and part.time):
                variable.attributes[key] = value
        return variable, part.time

    @cached_property
    def _axes_of_parts(self) -> Counter[tuple[tuple[str, ...], bool]]:
        parts = [(v, v) for v in self.order] + [(link.u, link.v) for link in self.links]
        return Counter((u.plates + v.plates, u.timed or v.timed) for u, v in parts)

    def size(self, sizes: Mapping[str, int], times: int) -> int:
        """At least as many nodes and edges as an unrolling has."""
        return sum(
            count * prod(sizes[plate] for plate in set(plates)) * (times if timed else 1)
            for (plates, timed), count in self._axes_of_parts.items()
        )

    def _topological(self) -> list[Variable]:
        parents: dict[Variable, list[Variable]] = {v: [] for v in self.variables.values()}
        for link in self.links:
            if link.mark == "->" and not link.lag:
                parents[link.v].append(link.u)
        try:
            return list(TopologicalSorter(parents).static_order())
        except CycleError:  # declared feedback: any order is right, if slower
            return list(parents)


def askable(graph: Graph) -> Template:
    """The template, if its copies have the independences of one graph."""
    if graph.partly_directed or graph._declared in ("mag", "pag"):
        raise IndepError(
            f"{KIND_NAMES[graph.kind]} stands for many graphs, whose copies differ in their "
            "independences; draw one of them, or unroll this and ask the result"
        )
    if graph.temporal and graph._declared == "cyclic":
        raise IndepError("σ-separation is not available for a template in time; unroll it first")
    if graph.deterministic and graph.kind == "undirected":
        roles.known(graph)  # which refuses it
    return template_of(graph)


def template_of(graph: Graph) -> Template:
    """Read once, and kept with the graph."""
    kept = vars(graph)
    template: Template = kept.get("_template") or kept.setdefault("_template", Template(graph))
    return template


def _variable_of(graph: Graph, name: Node) -> Variable:
    return template_of(graph).variables[name]
