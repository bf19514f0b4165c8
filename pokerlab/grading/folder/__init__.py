"""The results folder: what it remembers, and how its files are written."""
