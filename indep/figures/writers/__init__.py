"""From a picture to the text of a file."""
