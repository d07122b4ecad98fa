"""One clear line for a part of the library whose extra is not installed."""

from importlib.util import find_spec


def require(extra: str, feature: str, *modules: str) -> None:
    """Raise an `ImportError` that says what to install, unless all of *modules* are there."""
    for module in modules:
        if find_spec(module) is None:
            raise ModuleNotFoundError(
                f"{feature} needs {module}: pip install 'ludo-rules[{extra}]'", name=module
            )
