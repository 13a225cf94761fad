"""Separation by way of the moral ancestral graph."""

import indep

steps = indep.explain_moralization(indep.example("asia"), "tub _|_ smoke | lung, either")
indep.draw(steps).save("moral_ancestral_graph.svg")
