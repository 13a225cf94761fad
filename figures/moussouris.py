"""The global property without a factorization."""

import indep

graph, joint = indep.example("moussouris"), indep.example_model("moussouris")
indep.draw(indep.compare_properties(graph, joint)).save("moussouris.svg")
