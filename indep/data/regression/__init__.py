"""Regression on what is given, so that a test can look at what is left."""
