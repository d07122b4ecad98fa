"""The value network: its features, its weights, and the evaluator that needs no NumPy.

`ludo_rules.bots` plays by it. `ludo_rules.batch` reads the same features and weights into arrays.
"""
