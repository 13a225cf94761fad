"""Latent Dirichlet allocation: nested plates, from left to right."""

import indep

topics = """
    alpha [fixed]; eta [fixed]; theta_d [plate="D"]; beta_k [plate="K"]
    z_{dn} [plate="D,N"]; w_{dn} [observed, plate="D,N"]
    alpha -> theta_d -> z_{dn} -> w_{dn} <- beta_k <- eta
"""
indep.draw(topics, direction="right").save("nested_plates.svg")
