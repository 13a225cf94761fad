"""The student network, with its tables."""

import indep

indep.draw(indep.example_model("student")).save("student.svg")
