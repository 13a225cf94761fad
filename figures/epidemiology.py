"""Long names wrap, a selected node is boxed, and causal and biasing trails are told apart."""

import indep

study = """
    S [label="Smoking during pregnancy"]; W [label="Low birth weight"]
    D [label="Death in the first year"]; E [label="Income of the household"]
    H [label="Born in the study hospital", selected]
    S -> W -> D; S <- E -> D; E -> H
"""
indep.draw(indep.explain_adjustment(study, "S", "D")).save("epidemiology.svg")
