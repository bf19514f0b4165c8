"""Getting past a mistake: by an edit, if one is plainly what was meant, or by setting it aside.

No edit writes a case, a test or an assertion, draws on the solution, or turns one rule of poker
into another, as `and` for `or`, or `if` for `elif`.
"""
