"""The rubric, a module for each part or pair of parts. Each turns what was seen into a Verdict."""
