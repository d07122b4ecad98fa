"""What a review finds."""

from attrs import field, frozen

from ludo_rules import Move, State
from ludo_rules._internal import ByColor


@frozen(kw_only=True)
class RollReview:
    """One roll of a reviewed game, and the move that was made with it."""

    number: int
    """Its place among the rolls that were played, from 1."""
    version: int | None
    """The version of the match while this roll waited to be played. None for a `Game`."""
    state: State
    """The state in which it was thrown."""
    move: Move
    """What was played."""
    best: Move
    """The first of `rank_moves`. It is `move` itself if no other was better."""
    is_choice: bool
    """Whether there was a real choice, and not a pass or a forced move."""
    cost: float | None
    """The mover's chance of winning after `best`, minus the chance after `move`."""
    luck: float | None
    """The mover's chance of winning after `best`, minus its mean over all rolls.

    It is None for a roll that the host gave or undid.
    """


@frozen(kw_only=True)
class PlayerReview:
    """One player's totals in a reviewed game."""

    name: str | None
    """Who played this colour, if the game says so."""
    luck: float | None
    """The sum of the luck of the player's own rolls."""
    skill: float | None
    """The total cost of the player's choices, as a negative number. 0 is the best."""
    rolls: int
    """The rolls that were played, passes included."""
    choices: int
    """Those of them that left a real choice."""
    best_choices: int
    """The choices in which no other move was better."""
    captures: int
    """The tokens that the player captured."""
    losses: int
    """The player's own tokens that were captured."""
    sixes: int
    """The dice that showed a 6."""


@frozen(kw_only=True, repr=False)
class Review:
    """What `review` finds. It prints as a report, and a notebook shows its chart.

    Chances, luck, cost and skill are fractions: 0.05 is five points of the chance of winning.
    Under ``play_for_places`` they are for the place that was open at the time. Under a filter
    or a rule of your own, each of them is None.
    """

    rolls: tuple[RollReview, ...]
    """Every roll that was played, in order."""
    players: ByColor[PlayerReview] = field(hash=False)
    """The totals of each colour."""
    blunders: tuple[RollReview, ...]
    """The choices that cost most, the worst first, if they cost a point or more.

    Without `chances`, they are those with which the network disagrees most.
    """
    chances: tuple[ByColor[float], ...] | None = field(hash=False)
    """Each colour's chance of winning before each roll, and then at the end."""
    final_state: State
    """The state in which the record ends. The game need not be over."""

    # The writers are imported late, so that bots that only play do without pictures and formats.

    def to_json(self) -> str:
        """Return all of it as JSON, with each state as a position in one line."""
        from .report import to_json

        return to_json(self)

    def to_html(self) -> str:
        """Return a page that needs no other file, with the chart and a board for each blunder."""
        from .report import page

        return page(self)

    def __str__(self) -> str:
        from .report import to_text

        return to_text(self)

    def __repr__(self) -> str:
        return f"<Review of {len(self.rolls)} rolls, with {len(self.blunders)} blunders>"

    def _repr_svg_(self) -> str:
        from .report import chart

        return chart(self)
