"""The rules of Ludo. ``ludo_rules`` re-exports what is public."""
