"""What makes a roll quick. Nothing here decides a rule."""
