"""The game itself. `ludo_rules` exports what is public, and `_internal` what other parts share."""
