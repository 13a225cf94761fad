"""The present state separates the past from the future."""

import indep

indep.draw(indep.check(indep.example("hmm"), "X[>t] _|_ X[<t] | Z[t]")).save("past_and_future.svg")
