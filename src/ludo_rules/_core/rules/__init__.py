"""The rule sheet, one rule to a file."""
