"""Writing a report as text, and saving a file."""
