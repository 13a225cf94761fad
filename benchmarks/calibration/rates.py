"""Put the same claims to indep and its peers, and count their rejections."""

from collections import Counter

import numpy as np
import pandas as pd
from causallearn.utils.cit import CIT
from pgmpy.ci_tests import ChiSquare

import indep

ALPHA = 0.05
TOOLS = ("indep", "pgmpy", "causal-learn")
MAX_PEER_CELLS = 10**5  # the peers build the whole table


def fits_peers(claim, data):
    return np.prod([float(len(data[n].cat.categories)) for n in claim.variables]) <= MAX_PEER_CELLS


def peers(data, claims):
    """Each peer's p-values, from its χ² test."""
    used = list(dict.fromkeys(name for claim in claims for name in claim.variables))
    coded = {n: data[n].cat.codes for n in used}
    frame, place = pd.DataFrame(coded), used.index
    pgmpy = ChiSquare(frame)
    causal_learn = CIT(frame.to_numpy(), "chisq")
    found = {"pgmpy": [], "causal-learn": []}
    for (x,), (y,), given in (claim.parts for claim in claims):
        found["pgmpy"].append(pgmpy.run_test(x, y, list(given))[1])
        found["causal-learn"].append(causal_learn(place(x), place(y), list(map(place, given))))
    return found


class Rates:
    """Rejections by each tool. A p-value of NaN counts as no rejection."""

    def __init__(self):
        self.counts = Counter()

    def test(self, data, claims):
        ours = [verdict.p_value for verdict in indep.check(data, claims).verdicts]
        found = {"indep": ours, **peers(data, claims)}
        self.counts.update(claims=len(claims), untestable=ours.count(None))
        for tool, p_values in found.items():
            tested = (p for p, our in zip(p_values, ours, strict=True) if our is not None)
            self.counts[tool] += sum(p <= ALPHA for p in tested)
            self.counts[tool, "any"] += sum(p is not None and p <= ALPHA for p in p_values)

    def untestable(self):
        return percent(self.counts["untestable"], self.counts["claims"])

    def levels(self):
        """Among the claims that indep finds testable."""
        testable = self.counts["claims"] - self.counts["untestable"]
        return [percent(self.counts[tool], testable) for tool in TOOLS]

    def powers(self):
        """Among all claims."""
        return [percent(self.counts[tool, "any"], self.counts["claims"]) for tool in TOOLS]


def percent(part, whole):
    return f"{100 * part / whole:.1f}%" if whole else ""
