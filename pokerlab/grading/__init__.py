"""Grading a class: whose files are whose, the run, and what the teacher gets."""
