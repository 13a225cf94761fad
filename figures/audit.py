"""An audit of a graph that lacks the edge from I to S."""

import indep

data = indep.example_model("student").sample(2000, seed=0)
report = indep.audit("D -> G <- I; G -> L; S", data)
indep.draw(report).save("audit.svg")
