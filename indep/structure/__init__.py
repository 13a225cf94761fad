"""What a graph says without numbers: separation, trails, blankets, separators, equivalence."""
