"""For dark slides."""

import indep

verdict = indep.check(indep.example("student"), "D _|_ S | L")
indep.draw(verdict, theme="dark").save("dark.svg")
