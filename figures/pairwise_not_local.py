"""The pairwise property without the local one."""

import indep

graph, joint = indep.example("pairwise_not_local"), indep.example_model("pairwise_not_local")
indep.draw(indep.compare_properties(graph, joint)).save("pairwise_not_local.svg")
