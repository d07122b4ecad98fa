"""Four house rules that the library does not have, each written as a `Rule`."""
