"""What to adjust for, to identify a causal effect: separation with a few arrows skipped."""
