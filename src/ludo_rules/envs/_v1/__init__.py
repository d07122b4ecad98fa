"""Version 1 of the ids: an action for each real choice, under any rules."""
