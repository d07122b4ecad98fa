"""The messages of `IllegalMoveError`."""

from typing import Final

_CANNOT: Final = "{player}'s token {token} cannot move {roll}"

REFUSALS: Final = {
    "refusal.stale_version": "the match is at version {version}, not {claimed}",
    "refusal.game_over": "the game is over: {winners} won",
    "refusal.not_playing": "{player} is not playing, and so cannot resign",
    "refusal.not_your_turn": "it is {turn}'s turn, not {player}'s",
    "refusal.not_a_player": "it is {turn}'s turn, not that of {player}",
    "refusal.roll_pending": "{player} has rolled already, and must play that roll first",
    "refusal.no_roll": "{player} must roll before moving",
    "refusal.log_full": "the log is full at {entries} entries: only resigning can end this match",
    "refusal.no_such_token": "{player} has no token {token}: choose {tokens}",
    "refusal.off_board": "{player}'s die left the board, so no token can move",
    "refusal.third_six": "{player}'s third 6 in a row cannot be played",
    "refusal.third_lucky_roll": "{player}'s third roll of sixes in a row cannot be played",
    "refusal.no_such_color": "{player} moves the tokens of {colors}, not those of {color}",
    "refusal.banked": "{player}'s 6 is kept, and is played with the next roll",
    "refusal.must_move": "{player} can play the {roll}, and so cannot pass",
    "refusal.already_home": "{player}'s token {token} is already home",
    "refusal.needs_six": "{player}'s token {token} is in the yard and needs a 6, not a {roll}",
    "refusal.needs_one_or_six": (
        "{player}'s token {token} is in the yard and needs a 1 or a 6, not a {roll}"
    ),
    "refusal.needs_entry_roll": (
        "{player}'s token {token} is in the yard and needs a {needs}, not a {roll}"
    ),
    "refusal.bonus_from_yard": "{player}'s token {token} is in the yard, and cannot play a bonus",
    "refusal.overshoots": "{player}'s token {token} is {steps} from home and cannot move {roll}",
    "refusal.overshoots_column": (
        "{player}'s token {token} is {steps} from the end of its column and cannot move {roll}"
    ),
    "refusal.blocked": _CANNOT + ": it is blocked by {blockers}",
    "refusal.cell_full": _CANNOT + ": it would land where two tokens stand",
    "refusal.own_token": _CANNOT + ": it would land on token {other_token}",
    "refusal.must_clear_start": _CANNOT + ": token {other_token} must leave the start square first",
    "refusal.must_open_barrier": _CANNOT + ": token {other_token} must open its barrier",
    "refusal.play_unfinished": "{player} can still play a {left}, and so cannot stop",
    "refusal.must_use_both": "{player} can play both dice, and so cannot play only one",
    "refusal.filtered": _CANNOT + " under the rule '{filter}'",
    "refusal.filtered_because": _CANNOT + " under the rule '{filter}': {description}",
    "refusal.wrong_source": (
        "with a {roll}, {player}'s token {token} starts from position {source}, not {claimed}"
    ),
    "refusal.wrong_target": (
        "with a {roll}, {player}'s token {token} ends on position {targets}, not {claimed}"
    ),
    "refusal.wrong_roll": "{player} rolled {roll}, but plays {claimed}",
    "refusal.no_such_die": "{player} has {roll} to play, not {die}",
    "refusal.no_second_step": "{player}'s move ends with its first step, so it has no second",
    "refusal.no_further_step": "{player}'s move ends after {steps} steps, so it has no more",
    "refusal.pass_with_target": "a pass moves no token, so it has no target",
    "refusal.not_listed": _CANNOT,
    "refusal.not_a_move": "{value} is not a move",
}
