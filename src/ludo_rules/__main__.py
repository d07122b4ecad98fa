"""``python -m ludo_rules`` is the ``ludo-rules`` command."""

from ludo_rules.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
