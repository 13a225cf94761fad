"""Maximal cliques."""

import indep

graph = "A -- B -- C -- A; B -- D -- C; D -- E -- F -- D; E -- G"
indep.draw(indep.maximal_cliques(graph)).save("cliques.svg")
