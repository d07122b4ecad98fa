"""Checking the numbers that callers give."""

from ludo_rules import LudoError
from ludo_rules._core.inputs import quote, whole


def count(name: str, value: object, *, least: int) -> int:
    """Return *value* as an ``int``, or refuse it by *name*."""
    number = whole(value, least)
    if number is None:
        raise LudoError(f"{name} must be a whole number from {least} up, not {quote(value)}")
    return number
