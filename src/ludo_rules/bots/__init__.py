"""Bots, the questions that they ask, and tournaments to tell which is better.

A bot is any callable ``(state, moves, rng)`` that returns one of *moves*.
"""

from ._analysis import capture_chance, is_safe, roll_chances, steps_to_go
from ._bot import Bot, choose, random, runner
from ._games import BotError, Game, replay
from ._heuristic import heuristic
from ._learned import learned, win_chances
from ._loading import BOTS, load
from ._results import Results, Score
from ._search import Search, search
from ._tournament import Interrupted, tournament

__all__ = [
    "BOTS",
    "Bot",
    "BotError",
    "Game",
    "Interrupted",
    "Results",
    "Score",
    "Search",
    "capture_chance",
    "choose",
    "heuristic",
    "is_safe",
    "learned",
    "load",
    "random",
    "replay",
    "roll_chances",
    "runner",
    "search",
    "steps_to_go",
    "tournament",
    "win_chances",
]
