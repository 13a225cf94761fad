"""M-separation, with a latent node and a bidirected edge."""

import indep

graph = "U [latent]; X <-> M; M <- U -> Y; M -> W"
indep.draw(indep.check(graph, "X _|_ Y | W")).save("hidden_variables.svg")
