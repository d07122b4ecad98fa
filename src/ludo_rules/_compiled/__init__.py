"""The compiled engine, which `ludo_rules.batch` and the vector environment share.

Only `records` and `tables` can be imported without Numba.
"""
