"""Every trail of a question."""

import indep

trails = indep.trails(indep.example("asia"), "tub", "smoke", given="either")
indep.draw(trails).save("all_trails.svg")
