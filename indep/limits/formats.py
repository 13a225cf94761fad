"""Limits on the files of graphs."""

from indep.limits.guard import Limit

DOT_EDGES = Limit(4_000_000, "edges in a DOT file")  # Graphviz keeps a copy of each
DOT_SUBGRAPHS = Limit(100_000, "subgraphs in a DOT file")  # each takes 10 kB there
LITERAL_CHARACTERS = Limit(  # Python's parser takes 300 times their size in memory
    4_000_000, "characters in a Python list of edges", "save the edges as CSV"
)
