"""Two tosses of an unknown coin: the first says something of the second."""

import indep
from indep.models import explain_query

model = indep.example_model("coins")
steps = explain_query(model, "Toss2", given={"Toss1": "heads"})
indep.draw(steps).save("coins.svg")
