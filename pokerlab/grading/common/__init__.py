"""Helpers that every stage shares: tables, names and hashes."""
