"""Claims put to data: tests of independence, and the audit of a graph."""

from indep.data.auditing import Audit, audit, check_markov_data
from indep.data.claims import check_data, check_data_claims
from indep.data.findings import Effect
from indep.data.options import Options
from indep.data.suggestions import Explanation
from indep.data.verdicts import DataReport, DataVerdict

__all__ = [
    "Audit",
    "DataReport",
    "DataVerdict",
    "Effect",
    "Explanation",
    "Options",
    "audit",
    "check_data",
    "check_data_claims",
    "check_markov_data",
]
