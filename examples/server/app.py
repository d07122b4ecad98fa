"""A Ludo server with checkable dice. It holds no rule: every request goes to the referee.

Install ``fastapi`` and ``uvicorn``, run this file, and open http://127.0.0.1:8000.
"""

import argparse
import secrets
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Annotated, Any

import clock
import uvicorn
import views
from attrs import evolve
from fastapi import Depends, FastAPI, Header, Query, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from game import Game, player_counts
from pydantic import BaseModel, Field
from refusals import RefusalError, answer_failures
from store import Store

import ludo_rules as ludo
from ludo_rules import variants
from ludo_rules.formats import to_dict
from ludo_rules.referee import DiceSecret, parse_request

MAX_BODY = 4096
PAGE = Path(__file__).with_name("page")
# Or a browser would keep an old script for a while after you edit it or upgrade.
FRESH = {"Cache-Control": "no-cache"}


class Page(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(FRESH)
        return response


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    with clock.running(app.state.store):
        yield


app = FastAPI(title="Ludo", openapi_url=None, lifespan=lifespan)
app.mount("/page", Page(directory=PAGE))
answer_failures(app)


class NewGame(BaseModel, extra="forbid"):
    players: int = 2
    rules: str = "online"
    seconds: float | None = Field(default=None, ge=1, le=7 * 24 * 3600)


class NewSeat(BaseModel, extra="forbid"):
    name: str = Field(min_length=1, max_length=30)
    seed: str = Field(max_length=256)
    # A client that makes its own token can ask again when the answer is lost.
    token: str = Field(default_factory=secrets.token_urlsafe, pattern=r"^[A-Za-z0-9_-]{32,256}$")


async def short_body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY:
            raise RefusalError(413, "bad_request", f"a request has at most {MAX_BODY} bytes")
    return body


async def the_store(request: Request) -> Store:
    store: Store = request.app.state.store
    return store


async def the_token(authorization: Annotated[str, Header()] = "") -> str:
    scheme, _, token = authorization.rpartition(" ")
    return token if scheme.strip().lower() in ("bearer", "") else ""


Body = Annotated[bytes, Depends(short_body)]
TheStore = Annotated[Store, Depends(the_store)]
Token = Annotated[str, Depends(the_token)]
Picks = Annotated[tuple[int, ...], Query()]


@app.get("/")
def page() -> FileResponse:
    return FileResponse(PAGE / "index.html", headers=FRESH)


@app.get("/rules")
def menu() -> list[dict[str, Any]]:
    return [views.rules(rules) for rules in variants.ALL.values()]


@app.post("/games", status_code=201)
def create(body: Body, store: TheStore) -> dict[str, Any]:
    """Open a table. The commitment is out before any player has chosen a seed."""
    wish = NewGame.model_validate_json(body or b"{}")
    if wish.rules not in variants.ALL:
        raise RefusalError(400, "bad_request", f"rules: choose from {', '.join(variants.ALL)}")
    rules = variants.ALL[wish.rules]
    if wish.players not in (counts := player_counts(rules)):
        choices = ", ".join(map(str, counts))
        raise RefusalError(400, "bad_request", f"players: this game is for {choices}")
    opening = ludo.new_game(rules.board.arms if rules.teams else wish.players, rules)
    game = Game(secrets.token_urlsafe(9), opening, DiceSecret.generate(), wish.seconds)
    store.add(game)
    return {"id": game.id, "commitment": game.secret.commitment}


@app.post("/games/{game_id}/seats", status_code=201)
def join(game_id: str, body: Body, store: TheStore) -> dict[str, Any]:
    """Take the next free seat, and get the token that plays it."""
    wish = NewSeat.model_validate_json(body)
    game = store.change(game_id, lambda game: game.with_player(wish.name, wish.seed, wish.token))
    return {"color": game.colors_of(wish.token)[0], "token": wish.token}


@app.post("/games/{game_id}/bots")
def add_bots(game_id: str, token: Token, store: TheStore) -> dict[str, Any]:
    """Give every free seat to a bot, which starts the game. Any seated player may."""
    store.load(game_id).player(token)
    return store.change(game_id, Game.with_bots).started().snapshot()


@app.post("/games/{game_id}/requests")
def play(game_id: str, body: Body, token: Token, store: TheStore) -> dict[str, Any]:
    """Roll, move or resign. The answer comes only once the step is on disk."""

    def step(game: Game) -> Game:
        request = parse_request(body)
        player = game.player(token, resigning=request.kind == "resign")
        return evolve(game, match=game.started().handle(request, player=player, dice=game.secret))

    return store.change(game_id, step).started().snapshot()


@app.get("/games/{game_id}")
def show(
    game_id: str,
    token: Token,
    store: TheStore,
    since: int = 0,
    seen: str = "",
    pick: Picks = (),
) -> Response:
    """Return all that the page draws, or nothing to a page that has *seen* it already."""
    game = store.load(game_id)
    if seen == views.stamp(game):
        return Response(status_code=204)
    return JSONResponse(views.table(game, game.colors_of(token), since, pick))


@app.get("/games/{game_id}/tokens/{index}")
def why_not(
    game_id: str,
    index: int,
    token: Token,
    store: TheStore,
    color: ludo.Color | None = None,
    pick: Picks = (),
) -> dict[str, Any]:
    """Say why a token cannot make the next step of the pending roll, if it cannot."""
    game = store.load(game_id)
    wish = {"token": index, "color": color}
    return {"why_not": views.why_not(game, game.colors_of(token), pick, wish)}


@app.get("/games/{game_id}/record")
def record(game_id: str, store: TheStore) -> dict[str, Any]:
    return to_dict(store.load(game_id).started())


@app.get("/games/{game_id}/secret")
def reveal(game_id: str, store: TheStore) -> dict[str, Any]:
    game = store.load(game_id)
    if not game.started().state.is_over:
        raise RefusalError(409, "not_over", "the secret is revealed when the game is over")
    return {"secret": game.secret.reveal()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve Ludo to this computer's browsers.")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--database", type=Path, default=Path("ludo.sqlite3"))
    arguments = parser.parse_args()
    try:
        app.state.store = Store(arguments.database)
    except (OSError, sqlite3.Error) as error:
        parser.error(f"cannot use {arguments.database}: {error}")
    with closing(app.state.store):
        uvicorn.run(app, host="127.0.0.1", port=arguments.port, access_log=False)
