"""Limits of the tests on data."""

from indep.limits.guard import Limit

AUDITED_NODES = Limit(
    1500, "observed nodes in a graph that is tested on data", "check a list of claims instead"
)
TESTED_CLAIMS = Limit(
    20_000,
    "claims of a Markov property that is tested on data",
    "use audit, which tests one for each missing edge",
)
COUNTED_ROWS = Limit(
    5_000_000,
    "counted rows, unless all columns are categories without an order",
    "declare the columns categorical, or group numbers into ranges",
)
