"""Everything that a run writes: pages, feedback, grades.csv and upload/."""
