"""The finite graphs on which `confirm` decides a claim about copies in plates, or about times."""

from indep.core.claim import Claim
from indep.core.graph import Graph
from indep.structure.templates.copies import Copies
from indep.structure.templates.evidence import Evidence
from indep.structure.templates.template import template_of
from indep.structure.templates.terms import named_indices, with_spare
from indep.structure.templates.unrolling import Unrolling, widened
from indep.structure.templates.verdict import TemplateVerdict

HORIZON_NODES = 1500  # on either side of the times that a claim names


def wide_unrolling(verdict: TemplateVerdict) -> tuple[Graph, Claim]:
    """One that owes nothing to the search: two spare copies of each plate, and many times."""
    template = template_of(verdict.graph)
    named = named_indices(template, verdict.terms)
    copies = Copies(template, {plate: with_spare(with_spare(own)) for plate, own in named.items()})
    evidence = Evidence(copies, verdict.terms, determine=False)
    series = max(1, len(copies.series))
    # Two lines of descent can take the product of their lags to meet.
    horizon = min((series * template.longest_lag + 1) ** 2, HORIZON_NODES // series)
    return _posed(Unrolling(evidence, widened(evidence.named, horizon)))


def small_unrolling(verdict: TemplateVerdict) -> tuple[Graph, Claim]:
    """The one of the verdict's own reason, which holds an active trail however far that goes."""
    template = template_of(verdict.graph)
    return _posed(Unrolling.near(template, verdict.terms, connected=not verdict.separated))


def _posed(unrolling: Unrolling) -> tuple[Graph, Claim]:
    question = unrolling.question
    return question.graph, Claim.trusted((question.x, question.y, question.given))
