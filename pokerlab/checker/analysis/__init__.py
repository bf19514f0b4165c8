"""Facts about a student's files and runs, which feedback explains and scoring prices."""
