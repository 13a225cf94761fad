"""Small distributions in which some statements hold and another fails."""
