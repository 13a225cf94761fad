"""What follows from statements of independence, by the axioms and by Shannon's inequalities."""

from indep.logic.closures import Closure, closure
from indep.logic.proof import Identity, Proof, Step

__all__ = ["Closure", "Identity", "Proof", "Step", "closure"]
