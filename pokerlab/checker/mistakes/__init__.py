"""The table of named mistakes: how each is found, and the edit that fixes it.

No edit writes a case, a test or an assertion, draws on the solution, or turns one rule of poker
into another, as `and` for `or` would.
"""
