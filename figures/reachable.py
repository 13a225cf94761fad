"""The nodes that an active trail joins to one node."""

import indep

run = indep.bayes_ball(indep.example("asia"), "asia", given=["xray", "smoke"])
indep.draw(run.reach).save("reachable.svg")
