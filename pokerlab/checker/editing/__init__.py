"""Deciding whether an edit to a student's code is an improvement. Scoring and feedback both ask."""
