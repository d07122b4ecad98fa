"""A choice at the prompt: what is offered, and what a typed number picks."""

import re
from collections.abc import Iterator

from ludo_rules import LudoError, TokenMove, find_move
from ludo_rules.view import Choice
from ludo_rules.words import tell


def offers(choice: Choice) -> Iterator[str]:
    """Yield a line for each step on offer: what to type, and what it does."""
    if choice.events:
        yield f"So far: {tell(choice.events, state=choice.state)}"
    for step in choice.steps:
        if (answer := _answer(choice, step)) in choice.options:
            then = _after(choice, step)
            yield f"  {answer}: {tell(then.move or then.events, state=choice.state)}"


def numbers_in(answer: str, player: str) -> list[int] | None:
    """Read "2", "token 2", "R2" as the board shows it, or several numbers to pick in a row."""
    found = re.fullmatch(rf"(?:token|{player[0]})? *((?:-?\d{{1,9}}[ ,]*){{1,6}})", answer.lower())
    return [int(number) for number in re.findall(r"-?\d+", found[1])] if found else None


def picked(choice: Choice, answer: int) -> Choice:
    """Return the choice after an answer. The rules say why a token cannot move."""
    try:
        return choice.pick(answer)
    except LudoError:
        if choice.question == "token" and not choice.events:
            find_move(choice.state, choice.moves[0].throw, answer)
        raise


def _answer(choice: Choice, step: TokenMove) -> int:
    return {"token": step.token, "target": step.target}.get(choice.question or "", step.roll)


def _after(choice: Choice, step: TokenMove) -> Choice:
    """Answer every question about one step."""
    before = choice.events
    while choice.question and choice.events == before:
        choice = choice.pick(_answer(choice, step))
    return choice
