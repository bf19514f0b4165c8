"""Finding a student's files in a folder or zip, and reading each as Python."""
