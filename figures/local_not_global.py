"""The local property without the global one."""

import indep

graph, joint = indep.example("local_not_global"), indep.example_model("local_not_global")
indep.draw(indep.compare_properties(graph, joint)).save("local_not_global.svg")
