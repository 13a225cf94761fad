"""An active trail, with a collider that its descendant opens."""

import indep

verdict = indep.check(indep.example("student"), "D _|_ S | L")
indep.draw(verdict).save("active_trail.svg")
