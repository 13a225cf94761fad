"""A whole run in one picture."""

import indep

indep.draw(indep.bayes_ball(indep.example("student"), "D", given="L")).save("bayes_ball.svg")
