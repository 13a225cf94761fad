"""The president's visit explains the traffic jam, so an accident is less likely."""

import indep
from indep.models import explain_query

steps = explain_query(
    indep.example_model("traffic"), "Accident", given={"Traffic": 1, "President": 1}
)
indep.draw(steps).save("traffic.svg")
