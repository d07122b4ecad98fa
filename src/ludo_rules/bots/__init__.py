"""Bots, the questions that they ask, and tournaments to tell which is better.

A bot is any callable ``(state, moves, rng)`` that returns one of *moves*.
"""

from ._contests.comparison import Comparison, compare
from ._contests.games import BotError, Game
from ._contests.league import League, Standing, league
from ._contests.loading import BOTS, load
from ._contests.processes import Program
from ._contests.reports import Score
from ._contests.stream import Interrupted
from ._contests.tournament import Results, replay, tournament
from ._heuristic import heuristic
from ._learned import Learned, learned, rank_moves, win_chances
from ._players import Bot, choose, random, runner
from ._questions import capture_chance, is_safe, roll_chances, steps_to_go
from ._review import PlayerReview, Review, RollReview, review
from ._search import Search, search

__all__ = [
    "BOTS",
    "Bot",
    "BotError",
    "Comparison",
    "Game",
    "Interrupted",
    "League",
    "Learned",
    "PlayerReview",
    "Program",
    "Results",
    "Review",
    "RollReview",
    "Score",
    "Search",
    "Standing",
    "capture_chance",
    "choose",
    "compare",
    "heuristic",
    "is_safe",
    "league",
    "learned",
    "load",
    "random",
    "rank_moves",
    "replay",
    "review",
    "roll_chances",
    "runner",
    "search",
    "steps_to_go",
    "tournament",
    "win_chances",
]
