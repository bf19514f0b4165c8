import sys

from pokerlab.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
