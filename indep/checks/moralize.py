"""`moralize`, for a graph or for a network with numbers."""

from typing import TYPE_CHECKING, Any, overload

from indep.core.graph import Graph, as_graph
from indep.structure.moral import moral_graph

if TYPE_CHECKING:
    from indep.numeric import BayesNet, MarkovNet


@overload
def moralize(g: "BayesNet") -> "MarkovNet": ...
@overload
def moralize(g: Any) -> Graph: ...
def moralize(g: Any) -> "Graph | MarkovNet":
    """Marry the parents of each node and drop the directions, in time linear in the new edges.

    A `BayesNet` gives the `MarkovNet` with the same joint. `explain_moralization` says why.

    >>> print(moralize("A -> C <- B"))
    A -- C; A -- B; C -- B
    """
    if hasattr(g, "to_markov_net"):
        network: MarkovNet = g.to_markov_net()
        return network
    return moral_graph(as_graph(g))
