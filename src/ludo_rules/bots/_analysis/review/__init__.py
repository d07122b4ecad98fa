"""Going over a game that has been played: what the dice gave, and what each choice cost."""
