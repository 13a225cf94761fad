"""Every trail of a question."""

import indep

trails = indep.trails(indep.example("asia"), "tub", "smoke", given="dysp")
indep.draw(trails).save("all_trails.svg")
