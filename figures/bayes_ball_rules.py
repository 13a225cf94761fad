"""The four rules."""

import indep
from indep.figures import bayes_ball_card

indep.draw(bayes_ball_card()).save("bayes_ball_rules.svg")
