"""A claim put to any graph. A template's code is loaded only when one is asked."""

from indep.core.claim import ClaimLike
from indep.core.graph import Graph
from indep.structure.verdict import GraphVerdict, check_graph


def check_claim(graph: Graph, claim: ClaimLike) -> GraphVerdict:
    if not graph._is_template:
        return check_graph(graph, claim)
    from indep.structure.templates import verdict

    return verdict.check(graph, claim)
