"""Chain, fork and collider, observed and not."""

import indep
from indep.figures import junction_card

indep.draw(junction_card()).save("junctions.svg")
