"""A distribution's verdict on a claim."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from indep.core.blocks import Block, Indent, Sentence
from indep.core.claim import Claim
from indep.core.graph import Graph
from indep.core.phrases import Text
from indep.core.results import Verdict
from indep.distributions.dependence import Dependence
from indep.models.rounding import NEGLIGIBLE


@dataclass(frozen=True, repr=False)
class DistributionVerdict(Verdict):
    """Whether a claim holds in a distribution.

    `dependence` is what was measured, or None if the model's own `graph` settled the claim. If it
    is undecided, because of its size or of rounding, `refusal` says why.
    """

    claim: Claim
    graph: Graph | None
    dependence: Dependence | None
    tolerance: float
    refusal: str = ""

    @property
    def independent(self) -> bool | None:
        return None if self.holds is None else self.holds != self.claim.negated

    @property
    def robust(self) -> bool:
        """Whether the independence holds so closely that theorems can draw others from it."""
        if not (self.independent and (measured := self.dependence)):
            return bool(self.independent)
        allowed = NEGLIGIBLE if measured.gap <= measured.rounding else 0
        return measured.gap * measured.magnification <= max(self.tolerance, allowed)

    def blocks(self) -> Iterator[Block]:
        claim, measured = self.claim.phrase(12), self.dependence
        opening = claim + f" {'holds' if self.holds else 'fails'} in the distribution"
        if self.holds is None:
            yield Sentence(claim + f" is undecided: {self.refusal}.")
        elif measured is None and self.graph is None:
            yield Sentence(opening + ": a fixed or selected variable is always known.")
        elif measured is None:
            reason = "the model's graph implies the independence, whatever the numbers"
            yield Sentence(opening + f": {reason}.")
        elif self.independent:
            within = f"the tolerance {self.tolerance:g}"
            if measured.gap > self.tolerance:
                within = f"their rounding of {measured.rounding:.0e}"
            if self.graph is not None:
                within += ", although the model's graph does not imply it"
            yield Sentence(opening + f": the numbers show the independence, within {within}.")
        else:
            where: Text = "The dependence is strongest here:"
            if measured.one_stratum:
                where = "The dependence shows here, in one case of too many to compare:"
            elif measured.claim != self.claim.independence:
                where = "The dependence shows already in " + measured.claim.phrase(12) + ":"
            yield Sentence(opening + ". " + where)
            yield Indent(measured.blocks())

    def evidence(self) -> dict[str, Any]:
        decided_by = "numbers" if self.dependence else "graph"
        return {
            "independent": self.independent,
            "settled_by": None if self.holds is None else decided_by,
            "tolerance": self.tolerance,
            "dependence": self.dependence.to_dict() if self.dependence else None,
        }
