"""Limits."""

from indep.limits.guard import Limit as Limit

NESTING = Limit(100, "levels of nested braces or elements in a graph or model")
DECLARED_EDGES = Limit(10_000_000, "edges that a text or a file declares")
CLAIM_CHARACTERS = Limit(8_000_000, "characters of claims at a time")
MORAL_EDGES = Limit(20_000_000, "edges in a moral graph")
EXTRA_CLIQUES = Limit(200_000, "maximal cliques, beyond one for each node and edge")
DETERMINISTIC_BRANCHES = Limit(
    20_000, "sets tried for the next or the smallest separator among deterministic nodes"
)
