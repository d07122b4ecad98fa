"""What a client is shown. The sentences, the choice and the picture are all the library's."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from game import Game, player_counts, sides
from refusals import RefusalError

import ludo_rules as ludo
from ludo_rules import Color, Move, variants
from ludo_rules.formats import to_dict
from ludo_rules.referee import DieRoll, Match
from ludo_rules.view import HUES, Choice, to_svg
from ludo_rules.words import ENGLISH, tell

# Nobody is to roll before the start, so the picture gets other words for it.
WAITING = {"picture.to_roll": "Waiting for players", "picture.tag.to_roll": "waiting"}
# This server's dice never leave the board.
OFF_BOARD = ENGLISH["rule.off_board_loss"], ENGLISH["rule.off_board_rethrow"]


def rules(ruleset: ludo.Ruleset) -> dict[str, Any]:
    name = next((name for name, known in variants.ALL.items() if known == ruleset), "house_rules")
    return {
        "name": name,
        "title": name.replace("_", " ").capitalize(),
        "seats": max(player_counts(ruleset)),
        "sentences": [sentence for sentence in ruleset.describe() if sentence not in OFF_BOARD],
    }


def stamp(game: Game) -> str:
    """Return a text that changes whenever the table does."""
    return f"{len(game.seats)}-{game.version}-{game.due}"


def table(game: Game, yours: list[Color], since: int, picks: Sequence[int]) -> dict[str, Any]:
    """Return the table for the player of these colours, with these *picks* at version *since*."""
    match, state = game.match, game.state
    voice: dict[str, Any] = {"names": game.names, "you": yours}
    shown = {
        "stamp": stamp(game),
        "you": yours[0] if yours else None,
        "yours": yours,
        "names": game.names,
        "seats": list(_seats(game)),
        "hues": dict(HUES),
        "rules": rules(state.rules),
        "commitment": game.secret.commitment,
        "snapshot": match and match.snapshot(),
        "entries": [to_dict(entry) for entry in match.since(since)] if match else [],
        "lines": list(_lines(match, since, voice)) if match else [],
        "seconds": game.seconds,
        "seconds_left": _seconds_left(game),
    }
    look: dict[str, Any] = {"names": game.names, "viewer": shown["you"] or "red"}
    if match is None:
        board = to_svg(state, catalogue=WAITING, may_roll=False, **look)
        return shown | {"board": board, "status": WAITING["picture.to_roll"]}

    is_your_turn = state.turn in yours and not state.is_over
    may_roll, choice = is_your_turn and not match.moves, None
    if is_your_turn and match.moves:
        choice = _choice(match, picks if since == match.version else ())
    look |= _traces(game)
    return shown | {
        "board": to_svg(state, roll=match.pending_roll, choice=choice, may_roll=may_roll, **look),
        "status": _status(state, choice, voice),
        "may_roll": may_roll,
        "may_resign": any(color in state.active for color in yours) and not state.is_over,
        "picks": choice.picks if choice else (),
        "request": _request(choice.move, match.version) if choice and choice.move else None,
    }


def why_not(
    game: Game, yours: list[Color], picks: Sequence[int], wish: dict[str, Any]
) -> str | None:
    """Return why the step in *wish* cannot follow these *picks*, if it cannot."""
    match = game.started()
    try:
        if match.pending_roll is not None:
            first, *then = *map(_step, _choice(match, picks).taken), wish
            ludo.find_move(match.state, match.pending_roll, **first, then=then)
    except ludo.IllegalMoveError as error:
        return tell(error, names=game.names, you=yours)
    return None


def _seats(game: Game) -> Iterator[dict[str, Any]]:
    """Yield the people in the order of their seats, and at the end in that of their places."""
    state, people = game.state, sides(game.opening)
    if state.is_over:
        people.sort(key=lambda colors: min(map(state.ranking.index, colors)))
    for place, colors in enumerate(people, 1):
        yield {
            "colors": colors,
            "name": game.names.get(colors[0]),
            "place": 1 if colors[0] in state.winners else place,
            "score": state.scores.get(colors[0]),
        }


def _seconds_left(game: Game) -> float | None:
    if game.due is None or not game.waits_for_a_person:
        return None
    return max(0, game.due - time.time())


def _lines(match: Match, since: int, voice: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Tell the new entries. A roll shares its line with the move that follows it."""
    entries = list(match.since(since))[::-1]
    while entries:
        first = entry = entries.pop()
        if isinstance(first.action, DieRoll) and entries and isinstance(entries[-1].action, Move):
            entry = entries.pop()
        before = match.at(entry.number - 1).state
        text = tell(entry, state=before, with_roll=entry is not first, **voice)
        yield {"player": entry.action.player, "text": text, "note": entry.note or first.note}


def _traces(game: Game) -> dict[str, Any]:
    """Return what the last move leaves on the board: its arrows, and its roll."""
    moves = [entry for entry in game.recent() if isinstance(entry.action, Move)]
    if not moves or game.started().moves:
        return {}
    return {"events": moves[-1].events, "last_roll": moves[-1].action.throw}


def _choice(match: Match, picks: Sequence[int]) -> Choice:
    try:
        return Choice(match.state, match.moves, picks)
    except ludo.LudoError as error:
        raise RefusalError(400, "bad_request", str(error)) from error


def _status(state: ludo.State, choice: Choice | None, voice: dict[str, Any]) -> str:
    if choice and choice.bonus:
        return ENGLISH["picture.ask.bonus"].format(steps=choice.bonus)
    if choice and choice.question:
        return ENGLISH[f"picture.ask.{choice.question}"]
    if state.is_over:
        return tell(ludo.GameOver(state.winners, state.ranking), state=state, **voice)
    return tell(ludo.TurnChanged(state.turn), **voice)


def _request(move: Move, version: int) -> dict[str, Any]:
    """Return the request that plays *move*."""
    first, *then = map(_step, move.steps)
    return {"kind": "move", "version": version, **first, "then": then}


def _step(step: ludo.TokenMove) -> dict[str, Any]:
    return {"token": step.token, "color": step.color, "target": step.target, "die": step.roll}
