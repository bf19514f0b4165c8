"""Each student's total, and the questions that hold it out of the upload."""
