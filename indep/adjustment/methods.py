"""A draft of the paragraph that reports an adjustment set in a paper."""

from collections.abc import Mapping, Sequence

from indep import limits
from indep.adjustment.effect import Effect
from indep.adjustment.roles import Role
from indep.core import words
from indep.core.graph import KIND_NAMES, Node
from indep.core.phrases import Phrase, join, name, names
from indep.errors import IndepError


def _listed(nodes: Sequence[Node]) -> Phrase:
    """`A, B and C`."""
    shown, rest = words.first(nodes, 40)
    if rest or len(shown) < 2:
        return names(nodes, 40)
    return names(shown[:-1]) + " and " + name(shown[-1])


def methods(effect: Effect, given: Sequence[Node], roles: Mapping[Node, Role]) -> Phrase:
    if not effect.identified_by(given):
        raise IndepError("this set does not identify the effect, so there is nothing to report")
    limits.REPORTED_COVARIATES.check(len(roles))
    graph, asked = effect.graph, effect.phrase()
    kind = "a directed acyclic graph" if graph.kind == "dag" else KIND_NAMES[graph.kind]
    size = words.count(len(graph.nodes), "variable")
    said = [Phrase(f"We stated our causal assumptions as {kind} of {size}.")]
    criterion = "single-door" if effect.direct else "adjustment"
    if given:
        minimal = not any(effect.blocks_bias(set(given) - {node}) for node in given)
        said.append(
            f"By the {criterion} criterion, " + asked + " is identified by adjusting for "
            + _listed(given) + f", {'a minimal' if minimal else 'a'} sufficient set."
        )  # fmt: skip
    else:
        said.append(f"By the {criterion} criterion, " + asked + " needs no adjustment.")
    left_out = [node for node in graph.observed if node in roles and node not in given]
    forbidden = [node for node in left_out if node in effect.forbidden]
    reasons = {
        "on a causal path from exposure to outcome": [
            node for node in forbidden if roles[node] == "mediator"
        ],
        "affected by the outcome" + ("" if effect.direct else " or by a mediator"): [
            node for node in forbidden if roles[node] != "mediator"
        ],
        "where conditioning would open a biasing path": [
            node
            for node in left_out
            if node not in effect.forbidden
            and roles[node] in ("collider", "descendant of a collider")
            and not effect.blocks_bias([*given, node])
        ],
    }
    if parts := [_listed(nodes) + f" ({why})" for why, nodes in reasons.items() if nodes]:
        said.append("We did not adjust for " + join(", nor for ", parts) + ".")
    if graph.latent:
        said.append("We allowed for the unmeasured " + _listed(graph.ordered(graph.latent)) + ".")
    said.append(Phrase("The estimate is causal only if the graph omits no cause that matters."))
    return join(" ", [*said, *effect.assumptions()])
