"""The checker as it runs with nothing installed: in check.pyz, and on Gradescope."""
