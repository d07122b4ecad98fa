"""Contests: one stream of finished games, and three summaries of it."""
