"""Selection links causes that are independent in the population."""

import indep

indep.draw(indep.check(indep.example("selection"), "Diabetes _|_ Gallstones")).save("selection.svg")
