"""The sentences of `Ruleset.describe`."""

from typing import Final

RULES: Final = {
    "rule.board": (
        "The board has {arms} arms and {squares} squares. Each home column has a length of {cells}."
    ),
    "rule.full_lap": "A token walks every square of the track before it turns into its column.",
    "rule.early_turn": "A token turns into its column {steps} steps after its start square.",
    "rule.one_token": "Each player has 1 token, starting in the yard.",
    "rule.one_token_out": "Each player has 1 token, starting on the start square.",
    "rule.tokens": "Each player has {tokens} tokens, starting in the yard.",
    "rule.tokens_out": "Each player has {tokens} tokens, starting on the start square.",
    "rule.some_tokens_out": (
        "Each player has {tokens} tokens: {out} on the start square, and {waiting} in the yard."
    ),
    "rule.six_to_start": "A 6 brings a token out of the yard.",
    "rule.one_to_start": "A 1 or a 6 brings a token out of the yard.",
    "rule.entry_roll": "A {rolls} brings a token out of the yard.",
    "rule.three_tries": "A player with no token in play has three throws to bring one out.",
    "rule.clear_start": (
        "While a token waits in the yard, a token on the start square must move if it can."
    ),
    "rule.moving": "A token moves clockwise by the number thrown, and a player who can move must.",
    "rule.moving_anticlockwise": (
        "A token moves anticlockwise by the number thrown, and a player who can move must."
    ),
    "rule.six_counts_seven": "When a player's yard is empty, a 6 moves 7 steps.",
    "rule.two_dice": (
        "A roll is two dice. Each die is a move of its own, by the same token or by another."
    ),
    "rule.both_dice": "The dice may be played in either order, and both must be if they can.",
    "rule.exact_number": "A token needs the exact number to reach home, and cannot overshoot.",
    "rule.bounce_back": "A token that overshoots home walks the pips left over backwards.",
    "rule.column_is_home": (
        "A token is home anywhere in its column. It may move deeper, but not past the end."
    ),
    "rule.no_stacking": "A token cannot land on another of its own colour.",
    "rule.blocks": "Two tokens of one colour on a square are a block, which stops every opponent.",
    "rule.two_to_a_cell": "A square holds at most two tokens.",
    "rule.barriers": (
        "Two tokens of one colour on a square are a barrier, which nobody can pass, "
        "not even its owner."
    ),
    "rule.opening_barriers": "On a 6, a player who can open one of their barriers must.",
    "rule.jump_squares": (
        "A token that lands on square {squares} jumps to the next of them, or home from the last."
    ),
    "rule.jump_squares.stars": (
        "A token that lands on a star jumps to the next star, or home from the last one."
    ),
    "rule.capture_first": (
        "A player's home column is locked until they capture. Until then, their tokens go round "
        "again."
    ),
    "rule.capturing": "Landing on an opponent's token sends it back to its yard.",
    "rule.capture_to_start": "Landing on an opponent's token sends it back to its start square.",
    "rule.safe_starts_and_stars": "Nothing is captured on a start square or a star.",
    "rule.safe_starts": "Nothing is captured on a start square.",
    "rule.safe_stars": "Nothing is captured on a star.",
    "rule.safe_squares": "Nothing is captured on square {squares}.",
    "rule.safe_squares.stars": "Nothing is captured on a square with a star.",
    "rule.safe_squares.globes": "Nothing is captured on a globe.",
    "rule.safe_squares.circles": "Nothing is captured on a square with a circle.",
    "rule.nowhere_safe": "No square of the track is safe.",
    "rule.nowhere_else_safe": "No square of the track is safe for everyone.",
    "rule.own_start_safe": "A token on its own start square cannot be captured.",
    "rule.safe_pairs": "Two tokens of one colour on a square cannot be captured.",
    "rule.safe_pairs_but_on_start": (
        "Two tokens of one colour on a square cannot be captured, "
        "except by the player whose start square it is."
    ),
    "rule.stacks_are_captured": "Landing on a stack of tokens captures them all.",
    "rule.repel": (
        "A token that lands on an opponent who cannot be captured goes back to its own yard."
    ),
    "rule.capturer_goes_home": "A capture takes one token, and the capturer goes straight home.",
    "rule.passing_over": "A token that plays both dice captures only where the second one ends.",
    "rule.entering_captures": (
        "A token that comes out onto two tokens of different colours captures the opponent "
        "who came last, although the square is safe."
    ),
    "rule.back_kicks": "A token may kick backwards to capture, but not past its start square.",
    "rule.side_kicks": (
        "A token that ends its move beside a home column may kick across it to capture, "
        "if the cell between is empty."
    ),
    "rule.home_kicks": (
        "A token may kick into another player's home column to capture, and then walks out again."
    ),
    "rule.capture_steps": "A capture earns a bonus: any one token in play moves {steps} more.",
    "rule.home_steps": (
        "Bringing a token home earns a bonus: any one token in play moves {steps} more."
    ),
    "rule.extra_roll": "A player rolls again after {reasons}.",
    "bonus.six": "a 6",
    "bonus.double_six": "a double 6",
    "bonus.either_six": "a 6 on either die",
    "bonus.capture": "a capture",
    "bonus.home": "bringing a token home",
    "rule.unplayable_six_counts": "A 6 that cannot be played still earns its extra roll.",
    "rule.unplayable_six_is_lost": "A 6 that cannot be played earns no extra roll.",
    "rule.unplayable_double_six_counts": (
        "A double 6 that cannot be played still earns its extra roll."
    ),
    "rule.unplayable_double_six_is_lost": "A double 6 that cannot be played earns no extra roll.",
    "rule.unplayable_either_six_counts": (
        "A roll with a 6 earns its extra roll even if neither die can be played."
    ),
    "rule.unplayable_either_six_is_lost": (
        "A roll with a 6 earns no extra roll if neither die can be played."
    ),
    "rule.third_six": "A third 6 in a row is not played, and ends the turn.",
    "rule.third_double_six": "A third double 6 in a row is not played, and ends the turn.",
    "rule.third_either_six": "A third roll in a row with a 6 is not played, and ends the turn.",
    "rule.bank_sixes": (
        "A 6 is not played at once, but kept for later. "
        "The next other roll is played with the kept 6s, in any order."
    ),
    "rule.bank_is_lost": "A third 6 in a row ends the turn, and the kept 6s are lost.",
    "rule.third_six_returns": (
        "A third 6 also sends the token that moved last back to its yard, "
        "unless it is in its home column or home."
    ),
    "rule.off_board_loss": "A die that lands off the board loses the turn.",
    "rule.off_board_rethrow": "A die that lands off the board is thrown again.",
    "rule.first_wins": "The first player to bring {goal} home wins.",
    "rule.teams": "Red and yellow play against green and blue; partners never capture each other.",
    "rule.partner_tokens_once_finished": (
        "A player who has finished keeps throwing, and moves the partner's tokens."
    ),
    "rule.partner_tokens_always": "Each die may move a token of either of the team's colours.",
    "rule.team_wins": (
        "A team wins when both partners have {goal} home, or when an opponent resigns."
    ),
    "goal.one": "their token",
    "goal.some": "{tokens} of their tokens",
    "goal.all": "all of their tokens",
    "rule.play_for_places": "The others play on for places until one is left.",
    "rule.points": (
        "A token scores a point for each step from its start square, and {points} points at home."
    ),
    "rule.turn_limit": "The game also ends when the turns run out. Each player has {turns}.",
    "rule.most_points_win": "The highest score then wins, and equal scores share the win.",
    "rule.nearest_wins": (
        "The player with the fewest steps to go then wins, and players who are level share the win."
    ),
    "rule.filter": "The house rule '{name}' forbids some moves.",
    "rule.extra_rule": "The house rule '{name}' is in force.",
    "house.must_capture": "A player who can capture must.",
    "house.must_enter": "A player who can bring a token out of the yard must.",
}
