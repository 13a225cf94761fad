"""Claims put to the numbers of a distribution, and `confirm`."""
