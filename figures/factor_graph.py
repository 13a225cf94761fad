"""The student network's factorization as a factor graph."""

import indep

indep.draw(indep.factorization(indep.example("student"))).save("factor_graph.svg")
