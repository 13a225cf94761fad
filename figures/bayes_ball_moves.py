"""The same run, move by move."""

import indep

run = indep.bayes_ball(indep.example("student"), "D", given="L")
indep.draw(run).save("bayes_ball_moves.svg", frames="sheet")
