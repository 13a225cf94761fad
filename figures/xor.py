"""XOR: independences that the graph does not imply."""

import indep

graph, joint = indep.example("xor"), indep.example_model("xor")
indep.draw(indep.faithful(graph, joint)).save("xor.svg")
