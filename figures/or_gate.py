"""An OR gate: its inputs become dependent once its output is seen."""

import indep
from indep.models import explain_query

steps = explain_query(indep.example_model("or_gate"), "X2", given={"Y": 1, "X1": 1})
indep.draw(steps).save("or_gate.svg")
