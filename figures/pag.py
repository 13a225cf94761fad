"""A PAG with its circle marks, and a question put to it."""

import indep

graph = "A o-> C <-o B; C -> D <-> E <-o F; F o-o G"
indep.draw(indep.check(graph, "A _|_ B | D")).save("pag.svg")
