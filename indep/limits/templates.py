"""Limits of plates, time and parameter counts."""

from indep.limits.guard import Limit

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
SUBSET_STEPS = Limit(
    2_000_000, "steps, beyond 20 for each node and edge, to count a graph's complete subsets"
)
SEPARATOR_REACH = Limit(
    200_000,
    "nodes in the unrolling on which a template's separator is sought",
    "no set that can be named was found that near; unroll gives a graph of a few times",
)
COUNT_DIGITS = Limit(4000, "digits in a count of parameters that is printed or comes from a plate")
