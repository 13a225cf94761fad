"""A minimal separator."""

import indep

indep.draw(indep.explain_separator(indep.example("asia"), "tub", "dysp")).save("separator.svg")
