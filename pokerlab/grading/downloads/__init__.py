"""Reading a download: who submitted which files."""
