"""What `ludo_rules.words.tell` says.

A ``.plain`` variant names no token and no position by its number, and a ``.you`` variant speaks to
the player whom it is about.
"""

from typing import Final

from .refusals import REFUSALS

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
    "score": "{player} {score}",
    "score.you": "you {score}",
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
        for key, refusal in REFUSALS.items()
        if refusal.startswith("{player}'s")
    },
    "refusal.not_your_turn": "it is {turn}'s turn, not yours",
    "refusal.roll_pending": "you have rolled already, and must play that roll first",
    "refusal.no_roll": "you must roll before moving",
    "refusal.must_move": "you can play the {roll}, and so cannot pass",
    "refusal.must_use_both": "you can play both dice, and so cannot play only one",
}

EVENTS: Final = _SENTENCES | _DEEDS | _PARTS | {f"{k}.you": text for k, text in _TO_YOU.items()}
