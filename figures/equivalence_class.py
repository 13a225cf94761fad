"""The members of a Markov equivalence class."""

import indep

indep.draw(indep.equivalent_dags("B <- A -> C; B -> D <- C")).save("equivalence_class.svg")
