"""The commands that answer a question about a game, and change nothing."""

import json
import re
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator
from typing import Any, Final

import ludo_rules as ludo
from ludo_rules import OFF_BOARD, Color, LudoError, Roll, Skip, bots, legal_moves
from ludo_rules._files import STDIN, contents, exists, new_file, write_whole
from ludo_rules._internal import check_game_is_on, quote
from ludo_rules._json import decode, parsed
from ludo_rules._json.fields import within
from ludo_rules.formats import format_position, to_dict, to_json
from ludo_rules.referee import Amend, DiceSecret, DieRoll, End, Match, verify_dice
from ludo_rules.view import Layout, to_svg
from ludo_rules.words import tell

from ._parser import GAME, Option, UsageError, choice, command, formats, from_file, number
from ._rules_file import as_toml, chosen_rules
from ._screen import Screen, headline
from ._table import load


def _roll(text: str) -> Roll:
    if text.lower() in ("off", OFF_BOARD.value):
        return OFF_BOARD
    if found := re.fullmatch(r"[(\[]?([1-6])(?:\s*[,+ -]?\s*([1-6]))?[)\]]?", text.strip()):
        return (int(found[1]), int(found[2])) if found[2] else int(found[1])
    raise ArgumentTypeError(f"expected 1 to 6 or 'off', or two dice as in 6,3, not {quote(text)}")


_MOMENT: Final = (
    Option("--roll ROLL", "1 to 6, two dice as in 6,3, or off (default: the pending roll)", _roll),
    Option("--at N", "a saved game as it was after N entries", number(int, 0)),
)
_RECORD: Final = Option("game FILE", "a saved game or match; - is standard input")
_POSITION: Final = '"red:3,20,yard,yard green:44,0,0,0 turn:red"'  # Every shell knows these quotes.
_HEAD_LENGTH: Final = 180  # Every review's page begins alike, as far as its title.


@command(
    Option("game GAME", f"{GAME} (default: the opening)", nargs="?"),
    *_MOMENT,
    Option("--viewer COLOUR", "who sits at the bottom left", choice([*Color]), default="blue"),
    Option("--caption TEXT", "text to go under the board"),
    *formats(
        svg="write a picture",
        position="write the position as one line",
        layout="write where each cell of the board lies, as JSON",
    ),
    examples=[_POSITION, "evening.json --svg --viewer red > board.svg", "evening.json --at 40"],
)
def show(args: Namespace) -> None:
    """Draw a position or a saved game."""
    match, roll = _moment(args)
    state, caption = match.state, args.caption or ""
    if args.position:  # One that names no rules is read as online.
        print(format_position(state, with_rules=state.rules != ludo.ONLINE))
    elif args.layout:
        print(json.dumps(Layout(state.rules.board, args.viewer).to_dict()))
    elif args.svg:
        last = next((entry.events for entry in reversed(match.since(0)) if entry.events), ())
        legal = () if roll is None else legal_moves(state, roll)
        print(to_svg(state, moves=legal, events=last, viewer=args.viewer, caption=caption))
    else:
        screen = Screen(viewer=args.viewer)
        screen.draw(state, roll)
        screen.say(*caption.splitlines())


@command(
    Option("game GAME", GAME),
    *_MOMENT,
    *formats(json="write a JSON list"),
    examples=[f"{_POSITION} --roll 2", "evening.json --json"],
)
def moves(args: Namespace) -> None:
    """List the legal moves for a roll."""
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
        ruleset = chosen_rules(args)
        match = Match.start(ludo.new_game(ruleset.board.arms, ruleset))
    else:
        match = load(args.game, args).match
    if args.at is not None:
        if args.at > match.version:
            raise LudoError(f"--at {args.at} is past the end: the log has {match.version} entries")
        match = match.at(args.at)
    return match, args.roll or match.pending_roll


@command(
    _RECORD,
    Option("--secret SECRET", "the revealed dice secret, or a file that holds it, bare or as JSON"),
    Option("--allow-off-board", "accept throws off the board on purpose"),
    Option("--allow-amendments", "accept the host's changes and given rolls"),
    examples=["evening.json", "match.json --secret secret.txt"],
)
def verify(args: Namespace) -> None:
    """Check a record's moves, and its dice."""
    match, screen = load(args.game, args, record=True).match, Screen()  # This checks every move.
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
    if args.secret == STDIN or exists(args.secret):
        secret = from_file(args.secret, _secret)
    else:
        secret = within("--secret, which names no file", _secret, args.secret)
    allowed = {"allow_off_board": args.allow_off_board, "allow_amendments": args.allow_amendments}
    try:
        count = verify_dice(match, secret, **allowed)
    except LudoError as error:
        raise LudoError(str(error).replace("allow_amendments=True", "--allow-amendments")) from None
    but = ", apart from any that the host gave" if args.allow_amendments else ""
    return f"all {count} rolls follow from the secret{but}"


def _secret(data: str | bytes) -> DiceSecret:
    """Read the digits themselves, or the JSON with which a server reveals them."""
    text = decode(data)
    served: Any = parsed(text) if text.lstrip().startswith(("{", '"')) else text
    return DiceSecret(served.get("secret", "") if isinstance(served, dict) else served)


@command(
    _RECORD,
    Option("--html FILE", "also write a page with a chart and the blunders' boards"),
    Option("--worst N", "how many blunders to show", number(int, 0), default=5),
    *formats(json="write every roll's luck and cost as JSON"),
    examples=["evening.json", "evening.json --html evening.html --worst 10"],
)
def review(args: Namespace) -> None:
    """Find the luck and the blunders in a saved game."""
    table = load(args.game, args, record=True)
    found = bots.review(
        table.match,
        names=table.seats,
        worst=args.worst,
        off_board_chance=table.off_board_chance,
        progress=_count if sys.stderr and sys.stderr.isatty() else None,
    )
    if args.html is not None:  # It may replace an earlier review, but no other file.
        page, earlier = found.to_html(), contents(args.html) or b""
        is_review = earlier[:_HEAD_LENGTH] == page.encode()[:_HEAD_LENGTH]
        write_whole(args.html if is_review else new_file(args.html), page, replacing=earlier)
    if args.json:
        print(found.to_json())
    else:
        Screen().say(*str(found).splitlines())


def _count(done: int, total: int) -> None:
    """Count the rolls on one line, and rub it out after the last."""
    line = f"reviewing roll {done:,} of {total:,}"
    end = f"\r{' ' * len(line)}\r" if done == total else ""
    print(f"\r{line}", end=end, file=sys.stderr, flush=True)


@command(
    Option("game FILE", "a saved game, for its rules", nargs="?"),
    *formats(toml="write a rules file in TOML", json="write a rules file in JSON"),
    examples=["--rules ludu --one-to-start", "--toml > house.toml", "evening.json"],
)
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
