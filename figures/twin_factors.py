"""Two factors on one pair stand side by side."""

import indep
from indep.figures import factor_graph

agree = [[2, 1], [1, 2]]
factors = [indep.Factor(dict.fromkeys(pair, 2), agree) for pair in ("AB", "AB", "BC")]
indep.draw(factor_graph(indep.MarkovNet(factors))).save("twin_factors.svg")
