"""Where things are on a board."""
