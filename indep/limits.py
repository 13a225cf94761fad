"""Every limit, and the one guard that refuses a job past it. docs/limits.md is made from these."""

from typing import NamedTuple

from indep.errors import TooLargeError


class Limit(NamedTuple):
    """At most `most` of `what`. `remedy` says what to do instead."""

    most: int
    what: str
    remedy: str = ""

    def check(self, amount: float, remedy: str = "") -> None:
        """Refuse an `amount` past the limit."""
        if amount > self.most:
            raise self.error(remedy)

    def error(self, remedy: str = "") -> TooLargeError:
        advice = remedy or self.remedy
        return TooLargeError(f"this passes the limit of {self}" + (f"; {advice}" if advice else ""))

    def __str__(self) -> str:
        return f"{self.most:,} {self.what}"


# Input

# The densest text takes 90 times its size in memory.
GRAPH_FILE = Limit(40, "MiB in a file of a graph, a model or claims, once unpacked")
NESTING = Limit(100, "levels of nested braces or elements in a graph or model")
DECLARED_EDGES = Limit(10_000_000, "edges that a text or a file declares")
DOT_EDGES = Limit(4_000_000, "edges in a DOT file")  # Graphviz keeps a copy of each
DOT_SUBGRAPHS = Limit(100_000, "subgraphs in a DOT file")  # each takes 10 kB there
LITERAL_CHARACTERS = Limit(  # Python's parser takes 300 times their size in memory
    4_000_000, "characters in a Python list of edges", "save the edges as CSV"
)
UAI_STATES = Limit(1_000_000, "states in a UAI file, beyond one for each of its numbers")
CLAIM_CHARACTERS = Limit(8_000_000, "characters of claims at a time")
DATA_FILE = Limit(512, "MiB in a file of data, once unpacked")
TEXT_VALUES = Limit(
    50_000_000,
    "values in a text file or workbook of data",
    "leave out columns, group the rows into counts, or use Parquet",
)


# Whole graphs

MORAL_EDGES = Limit(20_000_000, "edges in a moral graph")
EXTRA_CLIQUES = Limit(200_000, "maximal cliques, beyond one for each node and edge")
SUBSET_STEPS = Limit(
    2_000_000, "steps, beyond 20 for each node and edge, to count a graph's complete subsets"
)
COUNT_DIGITS = Limit(4000, "digits in a count of parameters that is printed or comes from a plate")
DETERMINISTIC_BRANCHES = Limit(
    20_000, "sets tried for the next or the smallest separator among deterministic nodes"
)
REPORTED_COVARIATES = Limit(
    10_000,
    "covariates in a CSV table or a methods paragraph",
    "each costs a search; .roles gives all their roles at once",
)
CONFIRM_PRODUCTS = Limit(100_000_000, "products in confirming a claim")  # about half a minute
CONFIRM_TABLE_VARIABLES = Limit(12, "variables in the table of numbers that confirms a claim")


# Plates and time

UNROLLED_SIZE = Limit(
    5_000_000,
    "nodes and edges in an unrolling of plates or time",
    "name fewer copies, or times that are closer together",
)
EXCURSION_STEPS = Limit(
    60_000_000,
    "steps in the search of a template's past and future",
    "they grow with the longest lag and the square of the number of variables",
)
SEPARATOR_REACH = Limit(
    200_000,
    "nodes in the unrolling on which a template's separator is sought",
    "no set that can be named was found that near; unroll gives a graph of a few times",
)


# Classes and comparisons

V_STRUCTURES = Limit(10_000_000, "v-structures")
PROJECTED_EDGES = Limit(2_000_000, "edges added by removing the latent or selected nodes")
MAG_NODES = Limit(50_000, "observed nodes in finding the MAG of a graph with hidden variables")
MAG_ANCESTRY = Limit(
    10_000_000_000,
    "pairs of a node with children and a node with both parents and <-> edges, in a MAG or PAG",
)
PAG_SEARCH = Limit(
    500_000, "edges tried in the search for a MAG that fits incomplete or enriched circle marks"
)
PAG_ORIENTATION = Limit(2_000_000, "circles times edges, in orienting a PAG")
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


# Distributions

TABLE_CELLS = Limit(2**26, "cells in one table")  # 512 MiB
TABLE_VARIABLES = Limit(64, "variables in one table")  # numpy's own limit on axes
MODEL_CELLS = Limit(2**26, "cells in all the tables of a model")
ELIMINATION_CELLS = Limit(2**30, "cells in all the tables of one elimination")
SAMPLING_CELLS = Limit(
    2**26,
    "cells in the tables that exact sampling keeps",
    "Gibbs sampling fits, with correlated rows",
)
SAMPLE_BYTES = Limit(2**30, "bytes in a sample")
SAMPLE_VALUES = Limit(50_000_000, "values in a sample that is written as CSV")
GAUSSIAN_VARIABLES = Limit(5_000, "variables in a Gaussian's dense matrix")
DENOISING_PIXELS = Limit(512 * 512, "pixels in the denoising example")
CLAIM_CELLS = Limit(2**24, "cells in the table of one claim")  # measuring takes several such tables
DISTRIBUTION_CLAIMS = Limit(50_000, "claims in a list that is put to a distribution")
DISTRIBUTION_NAMES = Limit(10_000_000, "names in a list of claims that is put to a distribution")
DISTRIBUTION_CELLS = Limit(2**30, "cells in all the tables of a list of claims")
POTENTIAL_FIT = Limit(2**22, "assignments times entries in a fit of clique potentials")


# Data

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


# Implication

AXIOM_VARIABLES = Limit(18, "variables in a closure, or that bear on an implied claim")
PREMISES = Limit(50_000, "claims in a problem of implication")
PREMISE_VARIABLES = Limit(10_000, "variables in a problem of implication")
PREMISE_NAMES = Limit(1_000_000, "names in all the claims of a problem of implication")
CLOSURE_COUNT = Limit(
    5_000_000, "statements that `len` counts in a closure with sets", "iterate over them"
)
COUNTEREXAMPLE_CELLS = Limit(2**18, "cells in a counterexample")


# Figures and teaching

_A_PART = "draw a question about the graph, which shows just the part that matters, or a subgraph"
FIGURE_NODES = Limit(2_000, "nodes in a figure", _A_PART)
FIGURE_EDGES = Limit(4_000, "edges in a figure", _A_PART)
# Graphviz makes a hidden node for each.
FIGURE_LAYERS = Limit(12_000, "layers crossed by all the edges of a figure", _A_PART)
IMAGE_PIXELS = Limit(128 * 128, "pixels in an image of a figure")
TIKZ_SIDE = Limit(500, "cm on a side of a TikZ picture", "save it as SVG or PDF")
PAGE_NODES = Limit(2_000, "nodes on a clickable page")
PAGE_EDGES = Limit(4_000, "edges on a clickable page")
PAGE_TEXT = Limit(500_000, "characters of arrow text typed into a page, or kept in its address")
SHEET_NODES = Limit(40, "nodes in the graph of a problem sheet")
SHEET_EDGES = Limit(80, "edges in the graph of a problem sheet")
SHEET_QUESTIONS = Limit(200, "questions on a problem sheet")
