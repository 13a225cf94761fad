"""Matrix factorization: crossed plates, labelled with their ranges."""

import indep

model = """
    sigma_u -> u_i -> r_{ij} <- v_j <- sigma_v; sigma -> r_{ij}
    u_i [plate="i = 1, ..., N"]; v_j [plate="j = 1, ..., M"]
    r_{ij} [observed, plate="i = 1, ..., N, j = 1, ..., M"]
    sigma_u [fixed]; sigma_v [fixed]; sigma [fixed]
"""
indep.draw(model).save("crossed_plates.svg")
