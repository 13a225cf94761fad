"""Two graphs, and the claim that tells them apart."""

import indep

indep.draw(indep.equivalent("A -> B <- C; B -> D", "A <- B -> C; B -> D")).save(
    "not_equivalent.svg"
)
