"""Claims put to data: tests of independence, and the audit of a graph.

`dataset` types the user's columns, `claims` runs one of the `methods` on each claim and judges the
findings together, and `auditing` does so for the claims of a graph.
"""

from indep.data.auditing import Audit, FisherC, audit, check_markov_data
from indep.data.claims import check_data, check_data_claims
from indep.data.findings import Effect, OddsRatio
from indep.data.reports import DataReport
from indep.data.suggestions import Explanation
from indep.data.verdicts import DataVerdict

__all__ = [
    "Audit",
    "DataReport",
    "DataVerdict",
    "Effect",
    "Explanation",
    "FisherC",
    "OddsRatio",
    "audit",
    "check_data",
    "check_data_claims",
    "check_markov_data",
]
