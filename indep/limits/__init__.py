"""Every limit, and the one guard that refuses past it."""
# ruff: noqa: F403

from indep.limits.adjustment import *
from indep.limits.classes import *
from indep.limits.core import *
from indep.limits.data import *
from indep.limits.figures import *
from indep.limits.formats import *
from indep.limits.numbers import *
from indep.limits.tables import *
from indep.limits.teaching import *
from indep.limits.templates import *
