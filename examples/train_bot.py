"""Train one of the package's networks, on many games at once.

    python examples/train_bot.py kicks kicks.json --minutes 10

A course is a list of games, in which one that is listed twice gets twice the practice. Random
house rules make a network ready for mixes of options that it has never seen.
"""

import argparse
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

import attrs

import ludo_rules as ludo
from ludo_rules import LUDU, ONLINE, Ruleset, State, batch, variants

CLASSIC_SWITCHES = [
    *("blocks", "one_to_start", "capture_bonus", "home_bonus", "third_six_forfeits"),
    *("unplayable_six_rolls_again", "safe_pairs", "bounce_back", "three_tries", "teams"),
]
FURTHER_SWITCHES = [
    *("stacking", "clear_start", "own_start_safe", "repel", "capture_first", "capturer_goes_home"),
    *("back_kicks", "side_kicks", "home_kicks", "either_six", "bank_sixes", "capture_to_start"),
    *("points", "six_counts_seven", "third_six_returns", "barriers"),
]


def classic_rules(rng: Random) -> Ruleset:
    """Return `ONLINE` or `LUDU` with some house rules."""
    rules = rng.choice([ONLINE, LUDU])
    each = rng.choice([1, 2, 3, *[4] * 7])
    changes = {name: not getattr(rules, name) for name in CLASSIC_SWITCHES if rng.random() < 0.25}
    rules = attrs.evolve(rules, tokens_per_player=each, **changes)
    filters = [ludo.MUST_CAPTURE], [ludo.MUST_ENTER]
    rules = perhaps(rules, rng, 0.2, filters=rng.choice(filters))
    rules = perhaps(rules, rng, 0.25, tokens_to_win=rng.randint(1, each))
    safe = rng.choice([ludo.START_SQUARES, rng.sample(range(52), 6)])
    return perhaps(rules, rng, 0.3, safe_squares=safe)


def any_rules(rng: Random) -> Ruleset:
    """Return any of the games, with some options changed and perhaps on another board."""
    rules = attrs.evolve(rng.choice(list(variants.ALL.values())), turn_limit=None)
    shape = {
        "arms": rng.choice([4, 4, 5, 6]),
        "arm_length": rng.randint(7, 20),
        "column_length": rng.randint(1, 8),
        **rng.choice([{}, {"full_lap": True}, {"early_turn": rng.randint(1, 3)}]),
    }
    board = ludo.Board(shared_home=rules.board.shared_home, **shape)
    starts, arm = sorted(board.start_squares), board.arm_length
    safe = rng.choice([[], starts, [*starts, *(start + arm * 3 // 5 for start in starts)]])
    rules = perhaps(rules, rng, 0.35, board=board, safe_squares=safe, jump_squares=())
    for name in CLASSIC_SWITCHES + FURTHER_SWITCHES:
        rules = perhaps(rules, rng, 0.14, **{name: not getattr(rules, name)})
    for changes in (
        {"dice": 2},
        {"entry_roll": rng.randint(1, 5)},
        {"capture_steps": rng.randint(1, 20)},
        {"home_steps": rng.randint(1, 20)},
        {"tokens_per_player": rng.randint(2, 3), "tokens_out": 0},
        {"tokens_out": rng.randint(1, 2)},
        {"tokens_to_win": rng.randint(1, 2)},
        {"filters": [rng.choice([ludo.MUST_CAPTURE, ludo.MUST_ENTER])]},
        {"teams": True, "partner_tokens": rng.choice(["once_finished", "always"])},
        {"jump_squares": [start + 4 for start in rules.board.start_squares]},
    ):
        rules = perhaps(rules, rng, 0.12, **changes)
    return rules


def timed_rules(rng: Random) -> Ruleset:
    """Return any rules with a limit on turns."""
    limit = rng.choice([rng.randint(4, 20), rng.randint(20, 40), rng.randint(40, 120)])
    rules = perhaps(any_rules(rng), rng, 0.6, points=True)
    return attrs.evolve(rules, turn_limit=limit, teams=False, partner_tokens="never")


def perhaps(rules: Ruleset, rng: Random, chance: float, **changes: Any) -> Ruleset:
    """Make the *changes* with this *chance*, if they go with the other options."""
    with suppress(ludo.InvalidRulesetError):
        if rng.random() < chance:
            return attrs.evolve(rules, **changes)
    return rules


def classic(rng: Random) -> list[Ruleset | State]:
    short = Ruleset(tokens_per_player=2)
    return [
        *[ludo.new_game(4)] * 60,
        *[ONLINE, LUDU] * 20,
        *[ludo.new_game(2, short)] * 24,
        *[short, Ruleset(teams=True), Ruleset(tokens_to_win=1)] * 6,
        *(classic_rules(rng) for _ in range(40)),
    ]


def has_kicks(rules: Ruleset) -> bool:
    return rules.back_kicks or rules.side_kicks or rules.home_kicks


def mixes(rng: Random, count: int, wanted: Callable[[Ruleset], bool]) -> list[Ruleset]:
    return list(islice(filter(wanted, iter(lambda: any_rules(rng), None)), count))


def other_games(rng: Random) -> list[Ruleset | State]:
    taken = ONLINE, LUDU, variants.GHANAIAN, variants.POINTS
    games = [game for game in variants.ALL.values() if game not in taken]
    # A game at a full table is long, so its chances need the most practice.
    full_tables = [ludo.new_game(game.board.arms, game) for game in games if game.dice == 1]
    partners = mixes(rng, 40, lambda r: r.partner_tokens != "never" and not has_kicks(r))
    return [*games * 18, *full_tables * 7, *partners, *mixes(rng, 170, lambda r: not has_kicks(r))]


def kicks(rng: Random) -> list[Ruleset | State]:
    ghanaian = [variants.GHANAIAN, ludo.new_game(2, variants.GHANAIAN)]
    partners = mixes(rng, 20, lambda r: r.partner_tokens != "never" and has_kicks(r))
    return [*ghanaian * 40, *partners, *mixes(rng, 130, has_kicks)]


def kicking_partners(rng: Random) -> list[Ruleset | State]:
    # With two dice, two colours and kicks, a roll has the most plays and a game is the longest.
    def is_hard(rules: Ruleset) -> bool:
        return has_kicks(rules) and rules.dice == 2 and rules.partner_tokens != "never"

    return [*kicks(rng), *mixes(rng, 50, is_hard) * 2]


def timed(rng: Random) -> list[Ruleset | State]:
    limits = [attrs.evolve(variants.POINTS, turn_limit=turns) for turns in (12, 18, 30, 40)]
    return [*[variants.POINTS] * 50, *limits * 4, *(timed_rules(rng) for _ in range(70))]


COURSES: dict[str, Callable[[Random], list[Ruleset | State]]] = {
    "classic": classic,
    "variants": other_games,
    "kicks": kicks,
    "partners": kicking_partners,
    "timed": timed,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Train one of the learned bot's networks.")
    parser.add_argument("course", choices=COURSES)
    parser.add_argument("file", help="the weights: if it exists, training goes on from it")
    parser.add_argument("--start", help="the weights that a new file starts from")
    parser.add_argument("--minutes", type=float, help="how long to train")
    parser.add_argument("--rolls", type=int, help="how many to learn from")
    options = vars(parser.parse_args())

    def report(rolls: int, done: float) -> None:
        print(f"\r{done:.0%}", end="\n" if done == 1 else "", flush=True)

    games, path = COURSES[options.pop("course")](Random(0)), options.pop("file")
    try:
        batch.train(games, path, **options, progress=report)
    except ludo.LudoError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
