"""Limits of equivalence classes and ancestral graphs."""

from indep.limits.guard import Limit

MAG_ANCESTRY = Limit(
    10_000_000_000,
    "pairs of a node with children and a node with both parents and <-> edges, in a MAG or PAG",
)
PAG_SEARCH = Limit(
    500_000, "edges tried in the search for a MAG that fits incomplete or enriched circle marks"
)
PAG_ORIENTATION = Limit(2_000_000, "circles times edges, in orienting a PAG")
MAG_NODES = Limit(50_000, "observed nodes in finding the MAG of a graph with hidden variables")
PROJECTED_EDGES = Limit(2_000_000, "edges added by removing the latent or selected nodes")
V_STRUCTURES = Limit(10_000_000, "v-structures")
ORDERED_CLIQUE = Limit(
    200, "nodes of one clique that known arrows connect, in counting or sampling a class"
)
ORDER_STATES = Limit(
    50_000, "sets of nodes whose orders are counted, for a class with known arrows in a clique"
)
SAMPLED_EDGES = Limit(20_000_000, "nodes and edges in all the DAGs drawn from a class")
LOCAL_SEARCHES = Limit(
    400_000_000, "nodes times local statements that need a search, in check_markov between graphs"
)
PAIR_CLAIM_NODES = Limit(1_200, "observed nodes in comparing two graphs by a claim for each pair")
PAIRWISE_NODES = Limit(400, "nodes in checking the pairwise Markov property between graphs")
CONDITIONED_NODES = Limit(
    100_000_000, "nodes given, over all pairs, in check_markov of a graph with hidden variables"
)
ENUMERATED_NODES = Limit(
    14, "observed nodes in comparing all separations, with deterministic nodes or linear feedback"
)
