"""Contingency tables: their counts, and the distribution of X² under permutation."""
