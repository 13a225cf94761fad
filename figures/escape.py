"""A path that escapes the given node."""

import indep

graph = "A -- B -- C -- A; B -- D -- C; D -- E -- F -- D; E -- G"
indep.draw(indep.check(graph, "A _|_ F | B")).save("escape.svg")
