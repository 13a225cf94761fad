"""Limits."""

from indep.limits.guard import Limit as Limit
