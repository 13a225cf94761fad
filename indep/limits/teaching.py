"""Limits."""

from indep.limits.guard import Limit as Limit

PAGE_NODES = Limit(2_000, "nodes on a clickable page")
PAGE_EDGES = Limit(4_000, "edges on a clickable page")
PAGE_TEXT = Limit(500_000, "characters of arrow text typed into a page, or kept in its address")
SHEET_NODES = Limit(40, "nodes in the graph of a problem sheet")
SHEET_EDGES = Limit(80, "edges in the graph of a problem sheet")
SHEET_QUESTIONS = Limit(200, "questions on a problem sheet")
