"""Explaining away: the chance of high intelligence goes 0.30, 0.08, 0.11."""

import indep
from indep.models import explain_query

steps = explain_query(indep.example_model("student"), "I", given={"G": "g3", "D": "d1"})
indep.draw(steps).save("explaining_away.svg")
