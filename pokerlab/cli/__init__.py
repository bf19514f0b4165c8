"""The `pokerlab` command: arguments and printing only."""
