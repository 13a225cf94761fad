"""Good and bad controls."""

import indep
from indep.figures import controls_card

indep.draw(controls_card()).save("controls.svg")
