"""A hidden Markov model. A template in time is drawn in rows and columns, with open ends."""

import indep

indep.draw("z[t-1] -> z[t] -> x[t]; x[t] [observed]").save("hidden_markov.svg")
