"""Questions about a position, a roll or a whole game."""
