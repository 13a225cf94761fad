"""The chest clinic, with its tables."""

import indep

indep.draw(indep.example_model("asia")).save("asia.svg")
