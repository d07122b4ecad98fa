"""The commands that answer a question about a game, and change nothing."""

import json
import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Final

import ludo_rules as ludo
from ludo_rules import OFF_BOARD, Color, LudoError, Roll, Skip, bots, legal_moves
from ludo_rules._internal import check_game_is_on, quote
from ludo_rules._json import decode, parsed
from ludo_rules.formats import format_position, to_dict, to_json
from ludo_rules.referee import Amend, DiceSecret, DieRoll, End, Match, verify_dice
from ludo_rules.view import Layout, to_svg
from ludo_rules.words import tell

from ._files import STDIN, contents, exists, new_file, path_of, reading, write_whole
from ._parser import GAME, AddCommand, Parser, UsageError, add_formats, choice, number
from ._rules_file import as_toml, chosen_rules
from ._screen import Screen, headline
from ._table import load, position_of

# In double quotes, which every shell understands.
_POSITION: Final = '"red:3,20,yard,yard green:44,0,0,0 turn:red"'
_RECORD: Final = "a saved game or match; - is standard input"
_HEAD_LENGTH: Final = 180  # Every page begins alike, as far as its title.


def show(args: Namespace) -> None:
    """Draw a position or a saved game."""
    match, roll = _moment(args)
    if args.position:
        print(position_of(match.state))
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
        lines = (f"  {tell(move, state=state, numbered=True)}" for move in legal)
        Screen().say(headline(state, roll), *lines)


def _moment(args: Namespace) -> tuple[Match, Roll | None]:
    if args.game is None:
        rules = chosen_rules(args)
        match = Match.start(ludo.new_game(rules.board.arms, rules))
    else:
        match = load(args.game, args).match
    if args.at is not None:
        if args.at > match.version:
            raise LudoError(f"--at {args.at} is past the end: the log has {match.version} entries")
        match = match.at(args.at)
    return match, args.roll or match.pending_roll


def verify(args: Namespace) -> None:
    """Check a record. Reading it checks every move."""
    match, screen = load(args.game, args, record=True).match, Screen()
    screen.say(f"moves: all {match.version} entries follow the rules", *_acts_of_the_host(match))
    screen.say(
        f"dice: {_check_dice(match, args)}",
        # What a record says of itself, which only its players can confirm.
        *([f"commitment: {match.commitment}"] if match.commitment else []),
        *(f"{color}'s seed: {seed!r}" for color, seed in match.seeds.items()),
        f"rules: {match.state.rules}",
        f"start: {format_position(match.initial_state)}",
        f"end: {headline(match.state, match.pending_roll)}",
    )


def _acts_of_the_host(match: Match) -> Iterator[str]:
    """Tell each entry that neither a player nor the dice decided."""
    for entry in match.since(0):
        action = entry.action
        if isinstance(action, Amend | Skip | End) or (isinstance(action, DieRoll) and action.given):
            before = match.at(entry.number - 1)
            told = tell(entry, state=before.state, numbered=True)
            yield f"host: entry {entry.number}: {told}" + f" ({entry.note!r})" * bool(entry.note)
            if isinstance(action, Amend):  # Its sentence tells only what the board shows.
                dropped = f", with {before.pending_roll} thrown" if before.pending_roll else ""
                yield f"  from {format_position(before.state)}{dropped}"
                yield f"  to   {format_position(action.state)}"


def _check_dice(match: Match, args: Namespace) -> str:
    if args.secret is None:
        return f"not checked: {'give --secret' if match.commitment else 'there is no commitment'}"
    try:
        count = verify_dice(
            match,
            _secret(args.secret),
            allow_off_board=args.allow_off_board,
            allow_amendments=args.allow_amendments,
        )
    except LudoError as error:
        raise LudoError(str(error).replace("allow_amendments=True", "--allow-amendments")) from None
    but = ", apart from any that the host gave" if args.allow_amendments else ""
    return f"all {count} rolls follow from the secret{but}"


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


def review(args: Namespace) -> None:
    """Print each player's luck and skill, and the worst blunders."""
    table = load(args.game, args, record=True)
    with _counting() as progress:
        found = bots.review(
            table.match,
            names=table.seats,
            worst=args.worst,
            off_board_chance=table.off_board_chance,
            progress=progress,
        )
    if args.html is not None:
        _save(found.to_html(), args.html)
    if args.json:
        print(found.to_json())
    else:
        Screen().say(*str(found).splitlines())


def _save(page: str, name: str) -> None:
    """Write the page to a new file, or over an earlier review. Any other file is left alone."""
    earlier = contents(path_of(name)) or b""
    is_review = earlier[:_HEAD_LENGTH] == page.encode()[:_HEAD_LENGTH]
    write_whole(path_of(name) if is_review else new_file(name), page, replacing=earlier)


@contextmanager
def _counting() -> Iterator[Callable[[int, int], None] | None]:
    """Lend a function that counts the rolls on a terminal, and rub the count out afterwards."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    shown = ""

    def show(done: int, total: int) -> None:
        nonlocal shown
        shown = f"reviewing roll {done:,} of {total:,}"
        print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print(f"\r{' ' * len(f'{shown}^C')}\r", end="", file=sys.stderr, flush=True)


def rules(args: Namespace) -> None:
    """Print the rules in force."""
    try:
        table = None if args.game is None else load(args.game, args)
    except LudoError as error:
        raise LudoError(f"{error} (a preset or a rules file goes after --rules)") from None
    ruleset = table.match.state.rules if table else chosen_rules(args)
    if args.json:
        print(to_json(ruleset, indent=2))
    elif args.toml:
        print(*as_toml(ruleset), sep="\n")
    else:
        Screen().say(*ruleset.describe())


def define(command: AddCommand) -> None:
    """Add these commands with their arguments."""
    parser = command(
        show,
        "draw a position or a saved game",
        _POSITION,
        "evening.json --svg --viewer red > board.svg",
        "evening.json --at 40",
    )
    add = parser.add_argument
    add("game", nargs="?", metavar="GAME", help=f"{GAME} (default: the opening)")
    _add_moment(parser)
    add(
        "--viewer",
        type=choice(tuple(Color)),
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

    parser = command(
        moves, "list the legal moves for a roll", f"{_POSITION} --roll 2", "evening.json --json"
    )
    parser.add_argument("game", metavar="GAME", help=GAME)
    _add_moment(parser)
    add_formats(parser, json="write a JSON list")

    add = command(
        verify,
        "check a record's moves, and its dice",
        "evening.json",
        "match.json --secret secret.txt",
    ).add_argument
    add("game", metavar="FILE", help=_RECORD)
    add("--secret", help="the revealed dice secret, or a file that holds it, bare or as JSON")
    add("--allow-off-board", action="store_true", help="accept throws off the board on purpose")
    add("--allow-amendments", action="store_true", help="accept the host's changes and given rolls")

    parser = command(
        rules,
        "print the rules in force",
        "--rules ludu --one-to-start",
        "--toml > house.toml",
        "evening.json",
    )
    parser.add_argument("game", nargs="?", metavar="FILE", help="a saved game, for its rules")
    add_formats(parser, toml="write a rules file in TOML", json="write a rules file in JSON")

    parser = command(
        review,
        "find the luck and the blunders in a saved game",
        "evening.json",
        "evening.json --html evening.html --worst 10",
    )
    add = parser.add_argument
    add("game", metavar="FILE", help=_RECORD)
    add("--html", metavar="FILE", help="also write a page with a chart and the blunders' boards")
    add(
        "--worst",
        type=number(int, 0),
        default=5,
        metavar="N",
        help="how many blunders to show (default: %(default)s)",
    )
    add_formats(parser, json="write every roll's luck and cost as JSON")


def _add_moment(parser: Parser) -> None:
    """Add the options that pick a moment of a game."""
    add = parser.add_argument
    add(
        "--roll",
        type=_roll,
        help="1 to 6, two dice as in 6,3, or off (default: a saved game's pending roll)",
    )
    add("--at", type=number(int, 0), metavar="N", help="a saved game as it was after N entries")


def _roll(text: str) -> Roll:
    if text.lower() in ("off", OFF_BOARD.value):
        return OFF_BOARD
    if not (found := re.fullmatch(r"[(\[]?([1-6])(?:\s*[,+ -]?\s*([1-6]))?[)\]]?", text.strip())):
        raise ArgumentTypeError(
            f"expected 1 to 6 or 'off', or two dice as in 6,3, not {quote(text)}"
        )
    return (int(found[1]), int(found[2])) if found[2] else int(found[1])
