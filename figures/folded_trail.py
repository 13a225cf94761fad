"""A long trail, folded to fit a slide, with its repeated note said once."""

import indep

causes = """
    Tariffs -> Prices -> Wages -> Hiring -> Migration -> Rents <- Zoning <- Elections <- Turnout
    Turnout <- Weather; Rents -> Evictions
"""
verdict = indep.check(causes, "Tariffs _|_ Weather | Evictions")
indep.draw(verdict, width="slide").save("folded_trail.svg")
