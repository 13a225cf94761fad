"""A Markov blanket, with the role of each member."""

import indep

indep.draw(indep.explain_blanket(indep.example("student"), "I")).save("blanket.svg")
