"""What the roles of a graph's nodes mean for numbers."""

from collections.abc import Collection, Container

from indep.core import words
from indep.core.claim import Claim
from indep.core.graph import Graph, Node
from indep.errors import IndepError
from indep.models.variables import States, state_index

_SELECTING = ("1", "1.0", "true", "yes", "selected")


def selection(graph: Graph, states: States, besides: Container[Node] = ()) -> dict[Node, int]:
    """For each selected variable, the index of the state in which a row is kept."""
    found = {}
    for node in graph.ordered(graph.selected) if graph.selected else ():
        if node not in states or node in besides:
            continue
        own = states[node]
        kept = [k for k, state in enumerate(own) if str(state).lower() in _SELECTING]
        if "value" in (said := graph.attributes[node]):
            kept = [state_index(states, node, said["value"])]
        elif len(own) == 1:
            kept = [0]
        elif len(kept) != 1:
            raise IndepError(
                f"which of the states {words.names(own, 8)} of {words.name(node)} is selected? "
                "Call it 1, true or yes, or name it in the node's attribute `value`"
            )
        found[node] = kept[0]
    return found


def without_roles(graph: Graph, nodes: Collection[Node]) -> Graph:
    """The graph of one copy of each plate, in which `nodes` are neither fixed nor deterministic."""
    if not (nodes or graph.plates):
        return graph
    found = graph._declarations()
    for node, said in found.attributes.items():
        for key in ("plate", "fixed", "deterministic") if node in nodes else ("plate",):
            said.pop(key, None)
    return Graph(found)


def with_noise_where_known(graph: Graph, claim: Claim) -> Graph:
    """The graph on which random numbers show a claim.

    A function of bits, or a linear one, may give its parents away, which the graph does not imply.
    So a deterministic node that is conditioned on gets noise, for what its value leaves open.
    """
    caused = {node for node in graph.fixed if graph.parents([node]) or graph.spouses([node])}
    known = graph.deterministic & (claim.given | graph.selected | graph.fixed)
    plain = without_roles(graph, known | caused)
    return Graph(plain, fixed=graph.fixed - caused, selected=caused) if graph.fixed else plain
