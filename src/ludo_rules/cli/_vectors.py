"""Conformance cases, with which a client in another language checks its own rules."""

import json
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any, Final

import ludo_rules as ludo
from ludo_rules import Roll, State
from ludo_rules._internal import dice_of, partner
from ludo_rules._json.fields import document
from ludo_rules._json.records import plain
from ludo_rules.formats import format_position, to_dict

from ._parser import Option, command, number
from ._rules_file import chosen_rules

_OFF_BOARD_CHANCE: Final = 0.02
_ROLLS_A_CASE: Final = 10  # How many rolls are looked at for each that is kept.
_LONGEST_GAME: Final = 2000


@command(
    Option("--count N", "how many cases", number(int, 1, 10_000), default=200),
    Option("--seed N", "another seed gives other cases", number(int, 0), default=0),
    Option("--players N", "the seats (default: one for each arm)", number(int, 2)),
    examples=["> online.json", "--rules nigerian --count 1000 --seed 2 > nigerian.json"],
)
def vectors(args: Namespace) -> None:
    """Write test cases for a client in another language."""
    rules = chosen_rules(args)
    opening = ludo.new_game(args.players or rules.board.arms, rules)
    seen: Counter[object] = Counter()
    candidates = []
    rolls = islice(_rolls(opening, args.seed), args.count * _ROLLS_A_CASE)
    for place, (state, roll) in enumerate(rolls):
        kind = _kind(state, roll)
        seen[kind] += 1
        candidates.append((seen[kind], place, state, roll))
    kept = sorted(sorted(candidates)[: args.count], key=lambda candidate: candidate[1])
    cases = [_case(state, roll) for _, _, state, roll in kept]
    fields = {"seed": args.seed, "rules": to_dict(rules), "cases": cases}
    print(json.dumps(document("vectors", fields)))


def _rolls(opening: State, seed: int) -> Iterator[tuple[State, Roll]]:
    rng, dice = Random(f"{seed}/moves"), ludo.Dice(seed, off_board_chance=_OFF_BOARD_CHANCE)
    while True:
        state = opening
        for _ in range(_LONGEST_GAME):
            yield state, (roll := dice.throw(state.rules))
            moves = ludo.legal_moves(state, roll)
            state = ludo.apply(state, moves[int(rng.random() * len(moves))])
            if state.is_over:
                break


def _kind(state: State, roll: Roll) -> object:
    """Return a key that is equal for rolls which show the same rules at work."""
    moves = ludo.legal_moves(state, roll)
    events = (event for move in moves for event in ludo.events_for(state, move))
    return frozenset(
        [
            *((event.kind, getattr(event, "reason", None)) for event in events),
            *(step.rule for move in moves for step in move.steps),
            *(refusal["reason"] for refusal in _refusals(state, roll)),
        ]
    )


def _case(state: State, roll: Roll) -> dict[str, Any]:
    moves = [
        {
            "move": to_dict(move),
            **_position(ludo.apply(state, move)),
            "events": list(map(to_dict, ludo.events_for(state, move))),
        }
        for move in ludo.legal_moves(state, roll)
    ]
    refusals = list(_refusals(state, roll))
    return {**_position(state), "roll": plain(roll), "moves": moves, "refusals": refusals}


def _position(state: State) -> dict[str, Any]:
    return {"position": format_position(state), "state": to_dict(state)}


def _refusals(state: State, roll: Roll) -> Iterator[dict[str, Any]]:
    tokens = range(state.rules.tokens_per_player)
    wishes: list[dict[str, Any]] = [{"token": token} for token in (None, *tokens, len(tokens))]
    wishes.append({"token": 0, "target": ludo.YARD})
    if len(dice := dice_of(state, roll)) > 1:
        wishes += [{"token": token, "die": die} for token in tokens for die in sorted(set(dice))]
    if state.rules.partner_tokens != "never":
        wishes += [{"token": token, "color": partner(state.turn).value} for token in tokens]
    for move in ludo.legal_moves(state, roll)[:1]:
        if len(move.steps) > 1:
            first = {"token": move.token, "color": move.steps[0].color.value}
            wishes += [first | {"then": [{"token": token}]} for token in tokens]
    for wish in wishes:
        try:
            ludo.find_move(state, roll, **wish)
        except ludo.IllegalMoveError as error:
            yield {**wish, "reason": error.reason.value, "details": error.details}
