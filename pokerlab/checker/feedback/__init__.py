"""The findings. They come from running the student's files exactly as they are."""
