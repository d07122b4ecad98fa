"""The network of `ludo_rules.bots`, compiled."""
