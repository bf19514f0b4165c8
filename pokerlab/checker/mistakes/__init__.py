"""The table of named mistakes: how each is found, and the edit that fixes it.

An edit never does the student's work. It does not write a case, a test or an assertion, use the
solution, or change the logic of a condition, for example from `or` to `and`.
"""
