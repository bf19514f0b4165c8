"""For IDLE, Thonny or any editor: open this file and press Run. You do not hand it in."""

import os
import runpy
import sys

COMMAND = "check"  # Or "check --all" for every finding, or "submit" to make the zip.

if __name__ == "__main__":
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path = [path for path in sys.path if os.path.abspath(path) != folder]
    sys.argv[1:] = COMMAND.split()
    try:
        runpy.run_path(os.path.join(folder, "check.pyz"), run_name="__main__")
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code)
