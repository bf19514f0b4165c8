"""The class: who is in it, who works with whom, and which attempts count."""
