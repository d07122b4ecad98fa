"""What a client is shown. The sentences, the choice and the picture are all the library's."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from game import Game
from refusals import RefusalError

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.formats import to_dict
from ludo_rules.referee import DieRoll, Match
from ludo_rules.view import HUES, Choice, to_svg
from ludo_rules.words import ENGLISH, tell

# Nobody is to roll before the start, so the picture gets other words for it.
WAITING = {"picture.to_roll": "Waiting for players", "picture.tag.to_roll": "waiting"}


def rules(ruleset: ludo.Ruleset) -> dict[str, Any]:
    name = next((name for name, known in variants.ALL.items() if known == ruleset), "house_rules")
    return {
        "name": name,
        "title": name.replace("_", " ").capitalize(),
        "seats": ruleset.board.arms,
        "sentences": ruleset.describe(),
    }


def stamp(game: Game) -> str:
    """Return a text that changes whenever the table does."""
    return f"{len(game.seats)}-{game.version}-{game.due}"


def table(game: Game, you: ludo.Color | None, since: int, picks: Sequence[int]) -> dict[str, Any]:
    """Return the table as *you* see it, having made these *picks* at version *since*."""
    match, state = game.match, game.match.state if game.match else game.opening
    colors = state.ranking if state.is_over else state.players
    shown = {
        "stamp": stamp(game),
        "you": you,
        "names": game.names,
        "seats": [{"color": c, "hue": HUES[c], "name": game.names.get(c)} for c in colors],
        "rules": rules(state.rules),
        "commitment": game.secret.commitment,
        "snapshot": match and match.snapshot(),
        "entries": [to_dict(entry) for entry in match.since(since)] if match else [],
        "lines": list(_lines(match, since, game.names)) if match else [],
        "seconds_left": _seconds_left(game),
    }
    look: dict[str, Any] = {"names": game.names, "viewer": you or "red"}
    if match is None:
        board = to_svg(state, catalogue=WAITING, **look)
        return shown | {"board": board, "status": WAITING["picture.to_roll"]}

    choice = None
    if you is state.turn and match.moves:
        choice = _choice(match, picks if since == match.version else ())
    return shown | {
        "board": to_svg(state, roll=match.pending_roll, choice=choice, **_traces(match), **look),
        "status": _status(state, choice, game.names),
        "may_roll": you is state.turn and not (match.moves or state.is_over),
        "may_resign": you in state.active and not state.is_over,
        "request": _request(choice.move, match.version) if choice and choice.move else None,
    }


def _seconds_left(game: Game) -> float | None:
    if game.due is None or game.seats[game.started().state.turn].is_bot:
        return None
    return max(0, game.due - time.time())


def _lines(match: Match, since: int, names: dict[ludo.Color, str]) -> Iterator[dict[str, Any]]:
    """Tell the new entries. A roll shares its line with the move that follows it."""
    entries = list(match.since(since))[::-1]
    while entries:
        first = entry = entries.pop()
        if (
            isinstance(first.action, DieRoll)
            and entries
            and isinstance(entries[-1].action, ludo.Move)
        ):
            entry = entries.pop()
        before = match.at(entry.number - 1).state
        text = tell(entry, state=before, names=names, with_roll=entry is not first)
        yield {"player": entry.action.player, "text": text, "note": entry.note or first.note}


def _traces(match: Match) -> dict[str, Any]:
    """Return what the last turn leaves on the board: its arrows, and its roll on the dice."""
    # Between two rolls there is one move, and at most a resignation from each player.
    recent = match.since(max(0, match.version - len(match.state.players) - 2))
    rolls = [entry.action.roll for entry in recent if isinstance(entry.action, DieRoll)]
    return {
        "events": recent[-1].events if recent else (),
        "last_roll": rolls[-1] if rolls else None,
    }


def _choice(match: Match, picks: Sequence[int]) -> Choice:
    try:
        return Choice(match.state, match.moves, picks)
    except ludo.LudoError as error:
        raise RefusalError(400, "bad_request", str(error)) from error


def _status(state: ludo.State, choice: Choice | None, names: dict[ludo.Color, str]) -> str:
    if choice and choice.question:
        return ENGLISH[f"picture.ask.{choice.question}"]
    if state.is_over:
        return tell(ludo.GameOver(state.winners, state.ranking), names=names)
    return tell(ludo.TurnChanged(state.turn), names=names)


def _request(move: ludo.Move, version: int) -> dict[str, Any]:
    """Return the request that plays *move*."""
    request = {"kind": "move", "version": version, "token": move.token}
    for step in move.steps[:1]:
        request |= {"target": step.target, "die": step.roll}
    for step in move.steps[1:]:
        request |= {"then_token": step.token, "then_target": step.target}
    return request
