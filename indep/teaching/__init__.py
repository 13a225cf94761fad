"""For the classroom: a graph to click, and problem sheets with worked solutions.

Both only arrange what the lower layers work out and draw.
"""

from indep.teaching.page import Page, explore
from indep.teaching.problems import Problem
from indep.teaching.sheet import Quiz, quiz

__all__ = ["Page", "Problem", "Quiz", "explore", "quiz"]
