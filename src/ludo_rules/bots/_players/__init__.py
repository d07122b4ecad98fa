"""The built-in bots, and how a bot is asked."""
