"""The English catalogue: every template of text for players, by key.

A ``.plain`` variant names no token and no position by its number, and a ``.you`` variant speaks to
the player whom it is about.
"""

from typing import Final

from .colors import COLORS

_COMMON: Final = {
    **{f"color.{color}": color.value for color in COLORS},
    "list.more": "{first}, {last}",
    "list.and": "{first} and {last}",
    "list.or": "{first} or {last}",
    "off_board": "off the board",
}

# What `Ruleset.describe` says.
_RULES: Final = {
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

_TOKEN: Final = "{player}'s token {token}"
_CANNOT: Final = _TOKEN + " cannot move {roll}"

# The messages of `IllegalMoveError`.
_REFUSALS: Final = {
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
    "refusal.already_home": _TOKEN + " is already home",
    "refusal.needs_six": _TOKEN + " is in the yard and needs a 6, not a {roll}",
    "refusal.needs_one_or_six": _TOKEN + " is in the yard and needs a 1 or a 6, not a {roll}",
    "refusal.needs_entry_roll": _TOKEN + " is in the yard and needs a {needs}, not a {roll}",
    "refusal.bonus_from_yard": _TOKEN + " is in the yard, and cannot play a bonus",
    "refusal.overshoots": _TOKEN + " is {steps} from home and cannot move {roll}",
    "refusal.overshoots_column": (
        _TOKEN + " is {steps} from the end of its column and cannot move {roll}"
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
    "refusal.not_a_move": "{value} is not a move",
}

# A player has just pointed at the token, and knows no number for it or for a position.
_PLAIN_REFUSALS: Final = {
    **{
        key: text.replace(_TOKEN, "that token").replace("token {other_token}", "another token")
        for key, text in _REFUSALS.items()
        if text.startswith(_TOKEN)
    },
    "refusal.stale_version": "the game has moved on",
    "refusal.no_such_token": "there is no such token",
    "refusal.own_token": "that token cannot move {roll}: it would land on one of its own colour",
    "refusal.filtered": "that token cannot move {roll}: a house rule forbids it",
    "refusal.filtered_because": "that token cannot move {roll}: {description}",
    "refusal.wrong_source": "that token is not there",
    "refusal.wrong_target": "with a {roll}, that token cannot end there",
}

# The words of the picture and of the text board.
_PICTURES: Final = {
    "picture.label": "Ludo board: {headline}",
    # How the game stands.
    "picture.to_roll": "{player} to roll",
    "picture.to_play": "{player} to play a {roll}",
    "picture.to_play_two": "{player} to play a {high} and a {low}",
    "picture.to_play_three": "{player} to play two 6s and a {roll}",
    "picture.to_play_bonus": "{player} to play a bonus of {steps}",
    "picture.off_board": "{player}'s die left the board",
    "picture.won": "{player} won",
    "picture.team_won": "{players} won",
    "picture.tie": "{players} tied for first place",
    "picture.turns_left": "turns left: {count}",
    "picture.bank": "6s kept: {count}",
    "picture.sixes": "sixes in a row: {count}",
    "picture.tries": "tries used: {count}",
    "picture.last_roll": "last roll: {roll}",
    "picture.rolled": "{player} rolled {roll}.",
    "picture.may_capture": "? captures only if another token plays next",
    # A word or two beside a player. The picture has room for about twelve letters.
    "picture.tag.to_roll": "to roll",
    "picture.tag.to_play": "to play",
    "picture.tag.off_board": "off board",
    "picture.tag.winner": "winner",
    "picture.tag.tie": "tie",
    "picture.tag.bonus": "bonus",
    "picture.tag.score": "score",
    "picture.tag.finished": "finished",
    "picture.tag.resigned": "resigned",
    "picture.tag.must_capture": "must capture",
    "picture.tag.back": "go back",
    "picture.tag.yard": "yard",
    "picture.tag.home": "home",
    # Where a token is, and where it may go. These are read aloud.
    "picture.token": "Token {token} of {player} is {place}.",
    "picture.move_token": "Move token {token} of {player}, which is {place}.",
    "picture.move_to": "Play the {die} with token {token}, to stop {place}.",
    "picture.move_to.capture": "Play the {die} with token {token}, to land {place} and capture.",
    "picture.move_to.may_capture": (
        "Play the {die} with token {token}, to land {place}. "
        "It captures only if another token plays next."
    ),
    "picture.move_to.pass": "Play the {die} with token {token}, which cannot stay {place}.",
    "picture.kick_to": "Play the {die} with token {token}, to kick the token {place}.",
    "picture.place.yard": "in the yard",
    "picture.place.start": "on the start",
    "picture.place.track": "{position} past the start",
    "picture.place.square": "on square {number}",
    "picture.place.behind_start": "just behind the start",
    "picture.place.column": "on cell {depth} of the home column",
    "picture.place.raid": "on cell {depth} of {owner}'s home column",
    "picture.place.home": "at home",
    "picture.must_capture": "The column is shut until {player} has captured.",
    "picture.roll": "Roll for {player}.",
    "picture.use_die": "Play the {die} for this step.",
    "picture.back": "Take back the last pick.",
    # What a `Choice` asks.
    "picture.ask.token": "Pick a token.",
    "picture.ask.target": "Pick where it goes.",
    "picture.ask.die": "Pick the die to play.",
    "picture.ask.bonus": "Pick a token to move {steps}.",
    # The text board: a letter for each colour and its column, and three for a cell of every colour.
    **{f"picture.letter.{color}": color[0].upper() for color in COLORS},
    **{f"picture.letter.{color}.column": color[0] for color in COLORS},
    "picture.all": "all",
}

# What `ludo_rules.words.tell` says.
_SENTENCES: Final = {
    "sentence.deeds": "{player} {deeds}.",
    "sentence.deeds.you": "You {deeds}.",
    "sentence.more": "{first} {last}",
    "sentence.turn": "It is {player}'s turn.",
    "sentence.turn.you": "It is your turn.",
    "sentence.placed": "The rule '{rule}' puts {player}'s token {token} {place}.",
    "sentence.placed.plain": "A house rule puts {tokens} {place}.",
    "sentence.withdrawn": "{player}'s token {token} goes back to its yard.",
    "sentence.withdrawn.plain": "That sends {tokens} back to the yard.",
    "sentence.all_home": "All the {color} tokens are home.",
    "sentence.scores": "Score: {scores}.",
    "sentence.winner": "{winners} won.",
    "sentence.winner.you": "You won.",
    "sentence.winners": "{winners} won.",
    "sentence.winners.you": "You and {others} won.",
    "sentence.tie": "{winners} tied for first place.",
    "sentence.tie.you": "You tied with {others} for first place.",
    "sentence.ended": "The host ends the game.",
    "sentence.amended": "The host changes the game.",
    "sentence.new_roll": "The host calls for a new roll.",
    "sentence.given_roll": "The host chose this roll.",
    "sentence.host_placed": "The host puts {player}'s token {token} {place}.",
    "sentence.host_placed.plain": "The host puts {tokens} {place}.",
    "sentence.to_start": "That puts {tokens} back on the start.",
}

# A deed has no subject, so that several can share one. It begins with its verb.
_DEEDS: Final = {
    "deed.roll": "rolls a {roll}",
    "deed.roll_two": "rolls a {high} and a {low}",
    "deed.roll_off_board": "throws off the board",
    "deed.enter": "brings token {token} out",
    "deed.enter.plain": "brings {which} out",
    "deed.move": "moves token {token} from {source} to {target}",
    "deed.move.plain": "moves {which} {distance}",
    "deed.bounce": "bounces back from home",
    "deed.back_kick": "kicks back with token {token} from {source} to {target}",
    "deed.back_kick.plain": "kicks {distance} backwards with {which}",
    "deed.side_kick": "kicks across with token {token} from {source} to {target}",
    "deed.side_kick.plain": "moves {which} {distance}, kicks across a column",
    "deed.home_kick": "kicks with token {token} from {source} into {target}",
    "deed.home_kick.plain": "moves {which} {distance}, kicks into a column",
    "deed.rule": "moves token {token} from {source} to {target} by the rule '{rule}'",
    "deed.rule.plain": "moves {which} {distance} by a house rule",
    "deed.capture": "captures {victim}'s token {token}",
    "deed.capture.plain": "captures {tokens}",
    "deed.jump": "jumps with token {token} to {target}",
    "deed.jump.plain": "jumps to the next star",
    "deed.jump_home": "jumps home from the last star",
    "deed.repel": "loses token {token} to a protected opponent",
    "deed.repel.plain": "loses {which} to a protected opponent",
    "deed.capturer_goes_home": "goes straight home with token {token}",
    "deed.capturer_goes_home.plain": "goes straight home",
    "deed.home": "brings token {token} home",
    "deed.home.plain": "brings {which} home",
    "deed.bonus": "earns a bonus of {steps}",
    "deed.bonus_lost": "earns a bonus of {steps} that cannot be played",
    "deed.banked": "keeps the 6 for later",
    "deed.no_move": "cannot move",
    "deed.no_move_because": "cannot move ({cause})",
    "deed.third_six": "loses the turn for a third 6 in a row",
    "deed.third_lucky_roll": "loses the turn for a third roll of sixes in a row",
    "deed.bank_lost": "loses all three 6s and the turn",
    "deed.third_six_returns": "sends the token that moved last back to the yard",
    "deed.off_board": "moves nothing after a throw off the board",
    "deed.skipped": "misses the turn",
    "deed.extra_roll": "rolls again",
    "deed.another_try": "tries again",
    "deed.rethrow": "throws again",
    "deed.finish": "finishes",
    "deed.resign": "resigns",
    "deed.return": "returns to the game",
}

_PARTS: Final = {
    "which.first": "a token",
    "which.other": "another token",
    "which.first_of": "a {color} token",
    "which.other_of": "another {color} token",
    "which.same": "the same token",
    "which.it": "it",
    "token.of_partner": "{token} of {color}",
    "tokens.one": "{player}'s token",
    "tokens.one.you": "your token",
    "tokens.many": "{count} of {player}'s tokens",
    "tokens.many.you": "{count} of your tokens",
    "distance.one": "1 square",
    "distance.many": "{count} squares",
    "score": "{player} has {score}",
    "score.you": "you have {score}",
    "cause.blocked": "blocked by {blockers}",
    "cause.blocked.you": "blocked by your tokens",
    "cause.cell_full": "the square already holds two tokens",
    "cause.filtered": "forbidden by the rule '{filter}'",
    "cause.filtered.plain": "a house rule forbids it",
    "cause.own_token": "a token of the same colour is in the way",
    "cause.overshoots": "the roll is too high to get home",
    "cause.needs_six": "it takes a 6 to leave the yard",
    "cause.needs_one_or_six": "it takes a 1 or a 6 to leave the yard",
    "cause.needs_roll": "it takes a {rolls} to leave the yard",
    "position.number": "{position}",
    "position.yard": "the yard",
    "position.home": "home",
    "position.behind_start": "the square behind the start",
    "position.column": "cell {depth} of {owner}'s column",
    "put.yard": "in its yard",
    "put.home": "home",
    "put.on": "on {position}",
    "put.start": "on its start",
    "put.ahead": "{distance} further on",
    "put.back": "{distance} further back",
}

_VERBS_AFTER_YOU: Final = {"goes": "go", "misses": "miss", "tries": "try", "finishes": "finish"}


def _after_you(deed: str) -> str:
    verb, space, rest = deed.partition(" ")
    verb = _VERBS_AFTER_YOU.get(verb, verb.removesuffix("s"))
    return verb + space + rest.replace(", kicks", ", kick")


_TO_YOU: Final = {
    **{key: _after_you(deed) for key, deed in _DEEDS.items()},
    **{
        key: "your" + refusal.removeprefix("{player}'s")
        for key, refusal in _REFUSALS.items()
        if refusal.startswith("{player}'s")
    },
    "refusal.not_your_turn": "it is {turn}'s turn, not yours",
    "refusal.roll_pending": "you have rolled already, and must play that roll first",
    "refusal.no_roll": "you must roll before moving",
    "refusal.must_move": "you can play the {roll}, and so cannot pass",
    "refusal.must_use_both": "you can play both dice, and so cannot play only one",
}

ENGLISH: Final = {
    **(_COMMON | _RULES | _REFUSALS | _PICTURES | _SENTENCES | _DEEDS | _PARTS),
    **{f"{key}.plain": text for key, text in _PLAIN_REFUSALS.items()},
    **{f"{key}.you": text for key, text in _TO_YOU.items()},
}
