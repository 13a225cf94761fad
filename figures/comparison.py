"""A learned graph against the true one: missing, extra and reoriented edges."""

import indep

learned = "D -> G -> I -> S; D -> L"
indep.draw(indep.compare(indep.example("student"), learned)).save("comparison.svg")
