"""What a game is made of: frozen values that check themselves."""
