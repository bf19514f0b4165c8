"""Poker hands for a programming course."""
