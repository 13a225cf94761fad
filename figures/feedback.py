"""Feedback, as two curved arrows."""

import indep

market = indep.Graph("Income -> Demand -> Price -> Demand; Cost -> Price", kind="cyclic")
indep.draw(indep.check(market, "Income _|_ Cost | Demand, Price")).save("feedback.svg")
