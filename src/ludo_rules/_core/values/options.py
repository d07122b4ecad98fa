"""What `Board` and `Ruleset` share: keyword options that are checked, shown and pickled alike."""

from collections.abc import Callable, Iterator
from functools import partial, wraps
from typing import Any, TypeVar

import attrs

from ..errors import InvalidRulesetError, refuse
from ..inputs import did_you_mean, quote

T = TypeVar("T")


def naming_unknown_options(cls: type[T]) -> type[T]:
    """Make a misspelt option an `InvalidRulesetError`, and keep the signature that attrs wrote."""
    init, known = cls.__init__, attrs.fields_dict(cls)  # type: ignore[arg-type]

    @wraps(init)
    def checked_init(self: T, /, **options: Any) -> None:
        unknown = (name for name in options if name not in known)
        refuse(
            InvalidRulesetError,
            (f"{quote(name)} is not an option{did_you_mean(name, known)}" for name in unknown),
        )
        init(self, **options)

    cls.__init__ = checked_init  # type: ignore[method-assign, assignment]
    return cls


def switch_faults(options: Any) -> Iterator[str]:
    """Yield a fault for each yes-or-no option that is neither."""
    for option in attrs.fields(type(options)):
        value = getattr(options, option.name)
        if isinstance(option.default, bool) and not isinstance(value, bool):
            yield f"{option.name} must be True or False, not {quote(value)}"


def changes(options: Any) -> dict[str, Any]:
    """Return the options that differ from their defaults."""
    return attrs.asdict(options, recurse=False, filter=lambda a, value: value != a.default)


def as_call(name: str, options: dict[str, Any]) -> str:
    """Return the call that makes a value with these options."""
    return f"{name}({', '.join(f'{option}={value!r}' for option, value in options.items())})"


def rebuilding(options: T) -> tuple[Callable[[], T], tuple[()]]:
    """Return what pickle needs to call the constructor again, which works out all the rest."""
    return partial(type(options), **changes(options)), ()
