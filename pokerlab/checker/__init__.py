"""One submission: read it, run it, explain what it does, and score it."""
