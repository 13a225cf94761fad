"""A blanket for each variable of a model, read off its graph as variables are summed out."""

from collections.abc import Collection
from dataclasses import dataclass

from indep.core.graph import Graph, Node


@dataclass(eq=False)
class _Table:
    """Over `scope`. If it is the conditional of `heads`, summing those out leaves nothing."""

    scope: set[Node]
    heads: set[Node]


class Neighborhoods:
    """The scopes of a model's tables, over the `variables` that are not held constant."""

    def __init__(self, graph: Graph | None, variables: Collection[Node]):
        if graph is None:
            tables = [_Table(set(variables), {None})]
        elif graph.kind == "undirected":
            tables = [_Table({u, v}, {None}) for u, _, v in graph.edges]
        else:
            tables = [_Table({node, *graph.parents([node])}, {node}) for node in graph.nodes]
        self._tables: dict[Node, set[_Table]] = {variable: set() for variable in variables}
        for table in tables:
            table.scope = {node for node in table.scope if node in self._tables}
            self._add(table)

    def _add(self, table: _Table) -> None:
        for variable in table.scope:
            self._tables[variable].add(table)

    def near(self, *variables: Node) -> set[Node]:
        """The others that share a table with these. Given them, the rest do not matter."""
        scopes = (table.scope for variable in variables for table in self._tables[variable])
        return set().union(*scopes).difference(variables)

    def degree(self, variable: Node) -> int:
        return len(self._tables[variable])

    def sum_out(self, variable: Node) -> None:
        merged = _Table(self.near(variable), set())
        for table in self._tables.pop(variable):
            merged.heads |= table.heads - {variable}
            for other in table.scope - {variable}:
                self._tables[other].remove(table)
        if merged.heads:
            self._add(merged)
