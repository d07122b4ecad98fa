"""Argparse, with complaints of one line that suggest what was meant."""

import re
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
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
        #: The names of the subcommands, which have parsers of their own.
        self.commands: Collection[str] = ()

    def error(self, message: str) -> NoReturn:
        """Raise, where argparse would print its whole usage."""
        raise UsageError(f"{message}; see '{self.prog} --help'")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Refuse what is unknown here, in the parser that knows what else was possible."""
        # First, since argparse would take a mistyped option's value for something else.
        self._check_names(args)
        known, rest = super().parse_known_args(args, namespace)
        if rest:
            hint = " (a position goes in quotes)" if ":" in rest[0] else ""
            self.error(f"unexpected argument {quote(rest[0])}{hint}")
        return known, rest

    def _check_names(self, words: Iterable[str]) -> None:
        # The help is the one public list of a parser's options.
        headings = re.findall(r"^  (-\S+(?: \S+)*)", self._plain_help(), re.MULTILINE)
        takes_a_value = {
            option: not heading.split()[-1].startswith("-")
            for heading in headings
            for option in re.findall(r"(?<!\S)--?[\w-]+", heading)
        }
        is_value = False
        for word in words:
            option = word.partition("=")[0]
            if word == "--" or (word in self.commands and not is_value):
                return
            if re.match("--?[A-Za-z]", option) and option not in takes_a_value:
                self.error(f"unknown option {quote(option)}{did_you_mean(option, takes_a_value)}")
            if self.commands and not (is_value or word.startswith("-")):
                self.error(_unknown("command", word, self.commands))
            is_value = takes_a_value.get(word, False)

    def _plain_help(self) -> str:
        text = re.sub(r"\x1b\[[\d;]*m", "", self.format_help())
        return re.sub(r"(?m)^(  -.*?)  .*$", r"\1", text)


def choice(choices: Collection[str]) -> Callable[[str], str]:
    """Return a reader of one of *choices*, in any letter case."""

    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ArgumentTypeError(_unknown("choice", text, choices))
        return text.lower()

    return read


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


def _unknown(noun: str, word: str, choices: Collection[str]) -> str:
    hint = did_you_mean(word, choices)
    return f"unknown {noun} {quote(word)}{hint}: choose {listed(choices, 'or')}"
