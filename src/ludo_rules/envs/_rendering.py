"""Showing an episode."""

from typing import Final

from gymnasium import logger

from ludo_rules import LudoError
from ludo_rules._internal import listed, quote
from ludo_rules.view import to_svg, to_text

from ._episode import Episode
from ._frames import Pixels, frame

RENDER_MODES: Final = ["human", "ansi", "svg", "rgb_array"]
METADATA: Final = {"render_modes": RENDER_MODES, "render_fps": 2}


def checked_mode(mode: str | None) -> str | None:
    """Return *mode* if it is a render mode or None."""
    if mode is not None and mode not in RENDER_MODES:
        choices = listed([*map(repr, RENDER_MODES), None], "or")
        raise LudoError(f"render_mode must be {choices}, not {quote(mode)}")
    return mode


def render(episode: Episode, mode: str | None) -> str | Pixels | None:
    """Return the board as *mode* asks for it, or print it for a human."""
    match mode:
        case "svg":
            return to_svg(episode.state, moves=episode.moves)
        case "rgb_array":
            return frame(episode.state)
        case "ansi":
            return to_text(episode.state, roll=episode.roll)
        case "human":
            print(render(episode, "ansi"), end="\n\n")
        case _:
            logger.warn("there is nothing to render: make the environment with a render_mode")
    return None
