"""The rules of the game, as plain functions of a state."""
