"""The assignment as a value: its settings, rubric, cases, handout and starter files."""
