"""For print, from left to right."""

import indep

verdict = indep.check(indep.example("student"), "D _|_ S | I, L")
indep.draw(verdict, theme="print", direction="right").save("greyscale.svg")
