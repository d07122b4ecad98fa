"""The commands that answer a question and change nothing."""

import json
from argparse import Namespace
from typing import Any

from ludo_rules import SIX_ARMS, Color, LudoError, Roll, Ruleset, legal_moves, new_game
from ludo_rules._internal import check_game_is_on
from ludo_rules._json.text import decode, parsed
from ludo_rules.formats import format_position, to_dict, to_json
from ludo_rules.referee import DiceSecret, Match, verify_dice
from ludo_rules.view import Layout, to_svg
from ludo_rules.words import tell

from ._arguments import GAME, POSITION, AddCommand, add_formats, add_moment
from ._files import STDIN, exists, reading
from ._loading import chosen_rules, load
from ._parser import UsageError, choice
from ._screen import Screen
from ._words import headline


def show(args: Namespace) -> None:
    """Draw a position or a saved game."""
    match, roll = _moment(args)
    if args.position:
        print(format_position(match.state))
    elif args.layout:
        print(json.dumps(Layout(match.state.rules.board, args.viewer).to_dict()))
    elif args.svg:
        last = next((entry.events for entry in reversed(match.since(0)) if entry.events), ())
        legal = () if roll is None else legal_moves(match.state, roll)
        print(
            to_svg(match.state, moves=legal, events=last, viewer=args.viewer, caption=args.caption)
        )
    else:
        screen = Screen(viewer=args.viewer)
        screen.draw(match.state, roll)
        screen.say(*args.caption.splitlines())


def moves(args: Namespace) -> None:
    """List the legal moves."""
    match, roll = _moment(args)
    state = match.state
    if roll is None:
        check_game_is_on(state)
        raise UsageError(f"{state.turn} has not rolled: give a --roll")
    legal = legal_moves(state, roll)
    if args.json:
        print(json.dumps(list(map(to_dict, legal)), indent=2))
    else:
        Screen().say(headline(state, roll), *(f"  {tell(move, state=state)}" for move in legal))


def _moment(args: Namespace) -> tuple[Match, Roll | None]:
    if args.game is None:
        rules = chosen_rules(args)
        match = Match.start(new_game(rules.board.arms, rules))
    else:
        match = load(args.game, args).match
    if args.at is not None:
        if args.at > match.version:
            raise LudoError(f"--at {args.at} is past the end: the log has {match.version} entries")
        match = match.at(args.at)
    return match, args.roll or match.pending_roll


def verify(args: Namespace) -> None:
    """Check a record. Reading it checks every move."""
    match = load(args.game, args, record=True).match
    if args.secret is not None:
        count = verify_dice(match, _secret(args.secret), allow_off_board=args.allow_off_board)
        dice = f"all {count} rolls follow from the secret"
    else:
        dice = f"not checked: {'give --secret' if match.commitment else 'there is no commitment'}"
    state, start = match.state, match.initial_state
    Screen().say(
        f"moves: all {match.version} entries follow the rules",
        f"dice: {dice}",
        # What a record says of itself, which only its players can confirm.
        *([f"commitment: {match.commitment}"] if match.commitment else []),
        *(f"{color}'s seed: {seed!r}" for color, seed in match.seeds.items()),
        f"rules: {state.rules}",
        f"start: {format_position(start)}",
        f"end: {headline(state, match.pending_roll)}",
    )


def _secret(given: str) -> DiceSecret:
    if given != STDIN and not exists(given):
        try:
            return _secret_in(given)
        except LudoError as error:
            raise LudoError(f"--secret names no file, and {error}") from None
    with reading(given) as data:
        return _secret_in(decode(data))


def _secret_in(text: str) -> DiceSecret:
    """Read the digits themselves, or the JSON with which a server reveals them."""
    if text.lstrip().startswith(("{", '"')):
        served: Any = parsed(text)
        return DiceSecret(served.get("secret", "") if isinstance(served, dict) else served)
    return DiceSecret(text)


def rules(args: Namespace) -> None:
    """Print the rules in force."""
    ruleset = chosen_rules(args) if args.game is None else _rules_of(args.game, args)
    if args.json:
        print(to_json(ruleset, indent=2))
    elif args.toml:
        for option, value in to_dict(ruleset).items():
            if option not in ("format", "kind") and value is not None:  # TOML has no null.
                print(f"{option} = {_as_toml(value)}")
    else:
        Screen().say(*ruleset.describe())


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_as_toml(item)}' for key, item in value.items())} }}"
    return json.dumps(value)


def _rules_of(name: str, args: Namespace) -> Ruleset:
    try:
        return load(name, args).match.state.rules
    except LudoError as error:
        raise LudoError(f"{error} (a preset or a rules file goes after --rules)") from None


def define(command: AddCommand) -> None:
    """Add these commands with their arguments."""
    _define_show(command)
    _define_moves(command)
    _define_verify(command)
    _define_rules(command)


def _define_show(command: AddCommand) -> None:
    parser = command(
        show,
        "draw a position or a saved game",
        POSITION,
        "evening.json --svg --viewer red > board.svg",
        "evening.json --at 40",
    )
    add = parser.add_argument
    add("game", nargs="?", metavar="GAME", help=f"{GAME} (default: the opening)")
    add_moment(parser)
    add(
        "--viewer",
        type=choice(SIX_ARMS.colors),
        metavar="COLOUR",
        default=Color.BLUE.value,
        help="the colour at the bottom left",
    )
    add("--caption", default="", metavar="TEXT", help="text to go under the board")
    add_formats(
        parser,
        svg="write a picture",
        position="write the position as one line",
        layout="write where each cell of the board lies, as JSON",
    )


def _define_moves(command: AddCommand) -> None:
    parser = command(
        moves, "list the legal moves for a roll", f"{POSITION} --roll 2", "evening.json --json"
    )
    parser.add_argument("game", metavar="GAME", help=GAME)
    add_moment(parser)
    add_formats(parser, json="write a JSON list")


def _define_verify(command: AddCommand) -> None:
    add = command(
        verify,
        "check a record's moves, and its dice",
        "evening.json",
        "match.json --secret secret.txt",
    ).add_argument
    add("game", metavar="FILE", help="a saved game or match; - is standard input")
    add("--secret", help="the revealed dice secret, or a file that holds it, bare or as JSON")
    add("--allow-off-board", action="store_true", help="accept throws off the board on purpose")


def _define_rules(command: AddCommand) -> None:
    parser = command(
        rules,
        "print the rules in force",
        "--rules ludu --one-to-start",
        "--toml > house.toml",
        "evening.json",
    )
    parser.add_argument("game", nargs="?", metavar="FILE", help="a saved game, for its rules")
    add_formats(parser, toml="write a rules file in TOML", json="write a rules file in JSON")
