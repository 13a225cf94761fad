"""The same trail, blocked."""

import indep

verdict = indep.check(indep.example("student"), "D _|_ S | I, L")
indep.draw(verdict).save("blocked_trail.svg")
