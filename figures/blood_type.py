"""The child's blood type ties the parents' types together."""

import indep

verdict = indep.check(indep.example("blood_type"), "MotherType _|_ FatherType | ChildType")
indep.draw(verdict).save("blood_type.svg")
