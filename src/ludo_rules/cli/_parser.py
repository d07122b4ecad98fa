"""Argparse, with complaints of one line that suggest what was meant."""

import re
from argparse import PARSER, ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import takewhile
from math import inf
from typing import Any, NoReturn

from ludo_rules import LudoError
from ludo_rules._internal import did_you_mean, listed, quote


class UsageError(LudoError):
    """A mistake in the command line itself."""


class Parser(ArgumentParser):
    """A parser whose help ends with *examples*."""

    def __init__(self, *, examples: Iterable[str], **options: Any) -> None:
        super().__init__(formatter_class=RawDescriptionHelpFormatter, allow_abbrev=False, **options)
        lines = (f"  {self.prog} {example}".rstrip() for example in examples)
        self.epilog = "\n".join(["examples:", *lines])

    def error(self, message: str) -> NoReturn:
        """Raise, where argparse would print its whole usage."""
        if found := re.search(r"invalid choice: '(.*)' \(choose from (.*)\)", message):
            choices = re.findall(r"\w+", found[2])
            message = (
                f"unknown choice {quote(found[1])}{did_you_mean(found[1], choices)}: "
                f"choose {listed(choices, 'or')}"
            )
        raise UsageError(f"{message}; see '{self.prog} --help'")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Refuse what is unknown here, in the parser that knows what else was possible."""
        options = self._option_string_actions
        commands = [name for a in self._actions if a.nargs == PARSER for name in a.choices or ()]
        # First, since argparse would take a mistyped option's value for something else.
        for word in takewhile(lambda word: word not in ("--", *commands), args):
            option = word.partition("=")[0]
            if re.match("--?[A-Za-z]", option) and option not in options:
                self.error(f"unknown option {quote(option)}{did_you_mean(option, options)}")
        known, rest = super().parse_known_args(args, namespace)
        if rest:
            hint = " (a position goes in quotes)" if ":" in rest[0] else ""
            self.error(f"unexpected argument {quote(rest[0])}{hint}")
        return known, rest


def number(kind: type, low: float, high: float = inf) -> Callable[[str], Any]:
    """Return a reader of an ``int`` or a ``float`` from *low* to *high*."""

    def read(text: str) -> Any:
        with suppress(ValueError):
            if low <= (value := kind(text)) <= high:
                return value
        what = "a whole number" if kind is int else "a number"
        limit = "up" if high == inf else f"to {high}"
        raise ArgumentTypeError(f"expected {what} from {low} {limit}, not {quote(text)}")

    return read
