"""Finding a slip by mending it: propose small edits of the text, and keep those that help."""
