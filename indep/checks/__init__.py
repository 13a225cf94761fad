"""What spans structure and numbers: claims and Markov properties against any source."""
