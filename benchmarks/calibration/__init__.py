"""How often are true claims rejected, and false ones? Beside pgmpy and causal-learn."""
