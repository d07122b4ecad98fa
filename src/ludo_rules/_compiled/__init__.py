"""The compiled engine, which `ludo_rules.batch` and the vector environment share.

Only `records` can be imported without Numba.
"""
