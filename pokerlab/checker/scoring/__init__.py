"""The score. Its runs may repair a slip, skip a line or use a stub, and yield only deductions."""
