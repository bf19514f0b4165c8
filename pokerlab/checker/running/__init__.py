"""Starting the probe in a sandbox, giving it jobs, and collecting what it reports."""
