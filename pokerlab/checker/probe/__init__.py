"""The program that runs a student's code, in a child process, and reports what the code did.

It is copied beside each submission, so it imports only the standard library and itself. It gives
no scores: the modules in `judges` do, in the parent.
"""
