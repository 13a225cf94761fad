"""Limits of equivalence classes and ancestral graphs."""

from indep.limits.guard import Limit

MAG_ANCESTRY = Limit(
    10_000_000_000,
    "pairs of a node with children and a node with both parents and <-> edges, in a MAG or PAG",
)
PAG_SEARCH = Limit(
    500_000, "edges tried in the search for a MAG that fits incomplete or enriched circle marks"
)
