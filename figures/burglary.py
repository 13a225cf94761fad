"""The burglar alarm, with its tables."""

import indep

indep.draw(indep.example_model("burglary")).save("burglary.svg")
