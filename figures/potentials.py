"""One potential for each maximal clique."""

import indep

graph = "A -- B -- C -- A; B -- D -- C; D -- E -- F -- D; E -- G"
indep.draw(indep.factorization(graph)).save("potentials.svg")
