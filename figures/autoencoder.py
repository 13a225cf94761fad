"""A variational autoencoder: a deterministic node, and an inference arrow that is only drawn."""

import indep

model = r"""
    epsilon -> z -> x <- theta; phi -> z; x -> z [decorative, label="$q_\varphi$"]
    theta [fixed]; phi [fixed, label="$\varphi$"]; epsilon [plate=N]
    z [deterministic, plate=N, label="$\mathbf{z}_n$"]
    x [observed, plate=N, label="$\mathbf{x}_n$"]
"""
indep.draw(model).save("autoencoder.svg")
