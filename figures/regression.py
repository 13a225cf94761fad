"""Bayesian polynomial regression: a plate, and fixed parameters as dots."""

import indep

indep.draw(indep.example("regression"), direction="right").save("regression.svg")
