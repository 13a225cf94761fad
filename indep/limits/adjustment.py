"""Limits of adjustment."""

from indep.limits.guard import Limit

REPORTED_COVARIATES = Limit(
    10_000,
    "covariates in a CSV table or a methods paragraph",
    "each costs a search; .roles gives all their roles at once",
)
