"""The pairwise, local and global Markov properties."""

import indep
from indep.figures import markov_properties

graph = "A -- B -- C -- A; B -- D -- C; D -- E -- F -- D; E -- G"
indep.draw(markov_properties(graph)).save("markov_properties.svg")
