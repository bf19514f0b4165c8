"""The entry point of check.pyz, which checks or submits its folder with the teacher's settings."""

import sys
from pathlib import Path

from pokerlab.assignment.settings import Assignment
from pokerlab.cli import student
from pokerlab.cli.arguments import pyz_parser
from pokerlab.cli.main import guarded


def main(settings: str) -> int:
    words = ["--help" if word == "help" else word for word in sys.argv[1:]]
    if not words or words[0] not in ("check", "submit", "-h", "--help", "--version"):
        words.insert(0, "check")

    def run() -> int:
        options = pyz_parser(Path(sys.argv[0]).parent).parse_args(words)
        command = student.submit if options.command == "submit" else student.check
        return command(options, Assignment.from_json(settings))

    return guarded(run)
