"""What students and teachers use around the assignment: starter, check, submit and grade."""
