"""Finding work that is too alike to be chance."""
