"""Every failure as JSON: a stable reason for programs, and a message for the player."""

import sqlite3

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from ludo_rules import FormatError, IllegalMoveError, InvalidStateError
from ludo_rules.formats import to_dict


class RefusalError(Exception):
    """A refusal of the server's own. Its arguments are a status, a reason and a message."""


def answer_failures(app: FastAPI) -> None:
    bad_input = FormatError, InvalidStateError, ValidationError, RequestValidationError
    # What only Exception catches is a fault of the server's, and is logged as well.
    for kind in RefusalError, IllegalMoveError, HTTPException, *bad_input, Exception:
        app.add_exception_handler(kind, answer)
    app.add_exception_handler(sqlite3.OperationalError, answer)


def answer(request: Request, error: Exception) -> Response:
    match error:
        case RefusalError():
            return _failure(*error.args)
        case IllegalMoveError():
            return JSONResponse(to_dict(error), 409)
        case ValidationError() | RequestValidationError():
            fault = error.errors()[0]
            return _failure(400, "bad_request", ": ".join([*map(str, fault["loc"]), fault["msg"]]))
        case FormatError() | InvalidStateError():
            return _failure(400, "bad_request", str(error))
        case HTTPException(status_code=404) if "text/html" in request.headers.get("accept", ""):
            # A person has come with a table's address, whose "#" was lost or escaped on the way.
            return RedirectResponse(f"/#{request.scope['path'].lstrip('/#')}", 303)
        case HTTPException():
            failure = _failure(error.status_code, "bad_request", error.detail)
            failure.headers.update(error.headers or {})
            return failure
        case sqlite3.OperationalError():
            return _failure(503, "unavailable", f"the database cannot be used now: {error}")
    return _failure(500, "server_error", "the server failed, and its log says why")


def _failure(status: int, reason: str, message: str) -> JSONResponse:
    return JSONResponse({"reason": reason, "message": message, "details": {}}, status)
