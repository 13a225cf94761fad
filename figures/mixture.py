"""A mixture model."""

import indep

indep.draw(indep.example("mixture")).save("mixture.svg")
