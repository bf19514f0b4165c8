"""The program that runs a student's code, in a child process, and reports what the code did.

It is sent to the child on its own, so it imports only the standard library, itself and the
assignment's vocabulary. It gives no scores and no feedback: the parent process does.
"""
