"""A Ludo server with checkable dice. It holds no rule: every request goes to the referee.

Install ``fastapi`` and ``uvicorn``, run this file, and open http://127.0.0.1:8000.
"""

import argparse
import hashlib
import secrets
from pathlib import Path
from typing import Annotated, Any, Literal

import uvicorn
from fastapi import Depends, FastAPI, Header, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel, Field, ValidationError
from store import Game, Seat, Store

import ludo_rules as ludo
from ludo_rules.formats import to_dict
from ludo_rules.referee import DiceSecret, Match, parse_request
from ludo_rules.view import to_svg

MAX_BODY = 4096

app = FastAPI(title="Ludo", openapi_url=None)


class NewGame(BaseModel, extra="forbid"):
    players: Literal[2, 3, 4] = 2
    rules: Literal["online", "ludu"] = "online"


class NewSeat(BaseModel, extra="forbid"):
    name: str = Field(min_length=1, max_length=30)
    seed: str = Field(max_length=256)


class RefusalError(Exception):
    """A refusal of the server's own. Its arguments are a status, a reason and a message."""


@app.exception_handler(RefusalError)
@app.exception_handler(ludo.LudoError)
@app.exception_handler(ValidationError)
@app.exception_handler(RequestValidationError)
def refuse(request: Request, error: Exception) -> JSONResponse:
    """Answer every refusal alike: a 4xx status, a stable reason and a message for the player."""
    status, reason, message = 400, "bad_request", str(error)
    if isinstance(error, RefusalError):
        status, reason, message = error.args
    elif isinstance(error, ludo.IllegalMoveError):
        status, reason = 409, error.reason
    elif isinstance(error, ValidationError | RequestValidationError):
        fault = error.errors()[0]
        message = ": ".join([*map(str, fault["loc"]), fault["msg"]])
    return JSONResponse({"reason": reason, "message": message}, status)


async def short_body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise RefusalError(413, "bad_request", f"a request has at most {MAX_BODY} bytes")
    return body


def the_store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


Body = Annotated[bytes, Depends(short_body)]
TheStore = Annotated[Store, Depends(the_store)]


def the_game(game_id: str, store: TheStore) -> Game:
    game = store.load(game_id)
    if game is None:
        raise RefusalError(404, "no_such_game", "there is no such game")
    return game


TheGame = Annotated[Game, Depends(the_game)]


def the_player(game: TheGame, authorization: Annotated[str, Header()] = "") -> ludo.Color | None:
    """Return the colour whose token came with the request. Nothing else says who is asking."""
    given = hashed(authorization.removeprefix("Bearer "))
    for color, seat in game.seats.items():
        if secrets.compare_digest(seat.token_hash, given):
            return color
    return None


ThePlayer = Annotated[ludo.Color | None, Depends(the_player)]


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def started(game: Game) -> Match:
    if game.match is None:
        raise RefusalError(409, "not_started", "the game starts when every seat is taken")
    return game.match


@app.get("/")
def page() -> FileResponse:
    return FileResponse(Path(__file__).with_name("index.html"))


@app.post("/games", status_code=201)
def create(body: Body, store: TheStore) -> dict[str, Any]:
    """Open a table. The commitment is out before any player has chosen a seed."""
    wish = NewGame.model_validate_json(body or b"{}")
    game_id, secret = secrets.token_urlsafe(9), DiceSecret.generate()
    store.add_game(game_id, ludo.new_game(wish.players, ludo.PRESETS[wish.rules]), secret)
    return {"id": game_id, "commitment": secret.commitment}


@app.post("/games/{game_id}/seats", status_code=201)
def join(body: Body, game: TheGame, store: TheStore) -> dict[str, Any]:
    """Take the next free seat, and get the token that plays it."""
    wish, token = NewSeat.model_validate_json(body), secrets.token_urlsafe(32)
    for color in game.opening.players:
        if store.add_seat(game, color, Seat(wish.name, wish.seed, hashed(token))):
            return {"color": color, "token": token}
    raise RefusalError(409, "game_full", "every seat is taken")


@app.post("/games/{game_id}/requests")
def play(body: Body, game: TheGame, player: ThePlayer, store: TheStore) -> dict[str, Any]:
    """Roll, move or resign. The answer comes only once the step is on disk."""
    if player is None:
        raise RefusalError(403, "no_seat", "that token has no seat in this game")
    before = started(game)
    match = before.handle(parse_request(body), player=player, dice=game.secret)
    if not store.append(game, match, since=before.version):
        raise RefusalError(409, ludo.Reason.STALE_VERSION, "another request came first")
    return match.snapshot()


@app.get("/games/{game_id}")
def show(game: TheGame, player: ThePlayer, since: int = 0) -> dict[str, Any]:
    """Return all that the page draws, with the entries after version *since*."""
    match, names = game.match, {color: seat.name for color, seat in game.seats.items()}
    look: dict[str, Any] = {"names": names, "viewer": player or "red"}
    if match and match.version:
        look["events"] = match.since(match.version - 1)[0].events
        look["roll"] = match.pending_roll
        look["moves"] = match.moves if player is match.state.turn else ()
    return {
        "you": player,
        "names": names,
        "commitment": game.secret.commitment,
        "snapshot": match and match.snapshot(),
        "entries": [to_dict(entry) for entry in match.since(since)] if match else [],
        "board": to_svg(match.state if match else game.opening, **look),
    }


@app.get("/games/{game_id}/record")
def record(game: TheGame) -> dict[str, Any]:
    return to_dict(started(game))


@app.get("/games/{game_id}/secret")
def reveal(game: TheGame) -> dict[str, Any]:
    if not started(game).state.is_over:
        raise RefusalError(409, "not_over", "the secret is revealed when the game is over")
    return {"secret": game.secret.reveal()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve Ludo to this computer's browsers.")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--database", type=Path, default=Path("ludo.sqlite3"))
    arguments = parser.parse_args()
    app.state.store = Store(arguments.database)
    uvicorn.run(app, host="127.0.0.1", port=arguments.port, access_log=False)
