"""Limits on distributions and on implication."""

from indep.limits.guard import Limit as Limit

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
UAI_STATES = Limit(1_000_000, "states in a UAI file, beyond one for each of its numbers")
GAUSSIAN_VARIABLES = Limit(5_000, "variables in a Gaussian's dense matrix")
DENOISING_PIXELS = Limit(512 * 512, "pixels in the denoising example")

CLAIM_CELLS = Limit(2**24, "cells in the table of one claim")  # measuring takes several such tables
DISTRIBUTION_CLAIMS = Limit(50_000, "claims in a list that is put to a distribution")
DISTRIBUTION_NAMES = Limit(10_000_000, "names in a list of claims that is put to a distribution")
DISTRIBUTION_CELLS = Limit(2**30, "cells in all the tables of a list of claims")
POTENTIAL_FIT = Limit(2**22, "assignments times entries in a fit of clique potentials")
CONFIRM_PRODUCTS = Limit(100_000_000, "products in confirming a claim")  # about half a minute
CONFIRM_TABLE_VARIABLES = Limit(12, "variables in the table of numbers that confirms a claim")

AXIOM_VARIABLES = Limit(18, "variables in a closure, or that bear on an implied claim")
PREMISES = Limit(50_000, "claims in a problem of implication")
PREMISE_VARIABLES = Limit(10_000, "variables in a problem of implication")
PREMISE_NAMES = Limit(1_000_000, "names in all the claims of a problem of implication")
CLOSURE_COUNT = Limit(
    5_000_000, "statements that `len` counts in a closure with sets", "iterate over them"
)
COUNTEREXAMPLE_CELLS = Limit(2**18, "cells in a counterexample")
