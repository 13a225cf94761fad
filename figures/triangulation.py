"""A cycle that no DAG can match, and its triangulation."""

import indep

indep.draw(indep.perfect_dag("A -- B -- C -- D -- A")).save("triangulation.svg")
