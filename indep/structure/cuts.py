"""A smallest separator, as a minimum cut of the moral graph of the anterior nodes."""

from array import array

from indep.core.graph import Node
from indep.kernel import HEAD, TAIL
from indep.structure.question import Question

# Each node is an entrance and an exit, joined by the only kind of arc that can be cut. Its hub
# stands for the clique of its family, so that many parents don't make many arcs.
ENTRANCE, EXIT, HUB = range(3)


def smallest_cut(question: Question, barred: frozenset[Node]) -> list[Node]:
    """The fewest nodes outside `barred` that, with `question.given`, separate x from y."""
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    wiring = question.graph._kernel
    x, y, include = map(wiring.numbers, question.sets)
    inside = set(wiring.numbers(wiring.anterior([*question.x, *question.y, *question.given])))
    uncuttable = {*x, *y, *wiring.numbers(barred)}
    source, sink, endless = 3 * wiring.size, 3 * wiring.size + 1, wiring.size + 1
    arcs = array("i")  # flat triples of tail, head and capacity; tuples would take ten times this
    for node in x:
        arcs.extend((source, 3 * node + ENTRANCE, endless))
    for node in y:
        arcs.extend((3 * node + EXIT, sink, endless))
    for node in inside.difference(include):
        arcs.extend((3 * node + ENTRANCE, 3 * node + EXIT, endless if node in uncuttable else 1))
    for node in inside:
        hub = 3 * node + HUB
        for member in (node, *wiring.linked(node, HEAD, TAIL)):
            arcs.extend((3 * member + EXIT, hub, endless, hub, 3 * member + ENTRANCE, endless))
        for mark, part in ((HEAD, HUB), (TAIL, ENTRANCE)):  # the edges <-> and --
            for other in wiring.linked(node, mark, mark):
                if other in inside:
                    arcs.extend((hub, 3 * other + part, endless))
    tails, heads, capacities = np.frombuffer(arcs, np.int32).reshape(-1, 3).T
    network = csr_array((capacities, (tails, heads)), shape=(sink + 1, sink + 1))
    spare = network - maximum_flow(network, source, sink).flow
    reached = set(breadth_first_order(spare > 0, source, return_predecessors=False).tolist())
    cut = {
        node for node in inside if 3 * node + ENTRANCE in reached and 3 * node + EXIT not in reached
    }
    return [wiring.names[node] for node in sorted(cut.union(include))]
