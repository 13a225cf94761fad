"""Moralization, and an independence that it loses."""

import indep

indep.draw(indep.explain_moralization(indep.example("student"))).save("moralization.svg")
