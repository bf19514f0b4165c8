"""The command line. Each command names the module in this package that runs it."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from pokerlab import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message} (see {self.prog} --help)")


def _between(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        digits = text.replace(",", "").replace("_", "")
        if not (digits.isdecimal() and low <= int(digits) <= high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {low} to {high:,}")
        return int(digits)

    return number


def _commands(top: argparse.ArgumentParser) -> Callable[..., Callable[..., object]]:
    """Return a function that adds a command, and gives the function that adds its arguments."""
    commands = top.add_subparsers(
        dest="command", metavar="COMMAND", required=True, title="commands, each with its own --help"
    )
    top.add_argument("--version", action="version", version=f"pokerlab {__version__}")

    def command(
        name: str, module: str, summary: str, settings: bool = False
    ) -> Callable[..., object]:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(module=module)
        if settings:
            sub.add_argument(
                "--settings", type=Path, metavar="FILE.toml", help="a teacher's settings"
            )
        return sub.add_argument

    return command


def _add_student_commands(
    command: Callable[..., Callable[..., object]], folder: Path, settings: bool
) -> None:
    module = "teacher" if settings else "student"
    add = command("check", module, "score one submission, and say what to fix", settings)
    add("path", type=Path, nargs="?", default=folder, metavar="DIR|ZIP")
    add("--all", action="store_true", help="show every finding, and every lost point")
    add("--json", action="store_true", help="print one JSON object")

    add = command("submit", "student", "check the files, then zip them for submission", settings)
    add("folder", type=Path, nargs="?", default=folder, metavar="DIR")
    add("--all", action="store_true", help="show every finding, and every lost point")


def pyz_parser(folder: Path) -> argparse.ArgumentParser:
    top = _Parser(
        prog="check.pyz",
        description="Checks the files beside it. With no command, it runs check. Add --all for "
        "everything.",
    )
    _add_student_commands(_commands(top), folder, settings=False)
    return top


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="pokerlab", description="Poker hands for a programming course.")
    command = _commands(top)

    _add_student_commands(command, Path(), settings=True)

    add = command("settings", "materials", "write the assignment's default settings, to edit")
    add("file", type=Path, metavar="FILE.toml")

    add = command("starter", "materials", "write the folder that students start from", True)
    add("folder", type=Path, metavar="DIR")

    add = command("grade", "teacher", "score a whole class", True)
    add(
        "paths",
        type=Path,
        nargs="*",
        metavar="PATH",
        help="a download, or one student's zip; with none, the folder's work is graded again",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="where the results go")
    add(
        "--jobs", type=_between(1, 256), metavar="N", help="students at a time (default: all cores)"
    )
    add("--site", metavar="NAME", help="canvas, moodle, brightspace, blackboard or plain")
    add(
        "--forget",
        action="append",
        default=[],
        metavar="NAME|NUMBER",
        help="take a download back out; the report lists their numbers",
    )
    add("--gradebook", type=Path, metavar="EXPORT", help="a fresh export of the site's grades")
    add("--column", metavar="NAME", help="its column to fill (default: the assignment's title)")
    add("--scale", action="store_true", help="fit the totals to a column with another maximum")
    add("--no-sandbox", action="store_true", help="grade even without bubblewrap or Landlock")

    add = command("gradescope", "materials", "write the autograder to upload to Gradescope", True)
    add("file", type=Path, metavar="FILE.zip")

    add = command("classify", "poker", "name a hand of 5-7 cards and show its best five")
    add("cards", nargs="+", metavar="CARDS", help="such as: Kd Ks 4c 4h As")

    add = command("compare", "poker", "rank hands and name the winners")
    add("hands", nargs="+", metavar="HAND", help='each in quotes, such as "Ah 4d"')
    add("--board", default="", metavar="CARDS", help="cards that all the players share")

    add = command("showdown", "poker", "count the winners in a file of deals")
    add("file", metavar="FILE", help="one deal a line, five cards a player; - for standard input")
    add("--players", type=_between(2, 100), default=2, metavar="N", help="default 2")
    add("--json", action="store_true", help="print one JSON object")

    add = command("frequencies", "poker", "show how often each type of hand occurs")
    add("--exact", action="store_true", help="count every possible hand")
    add("--cards", type=int, choices=(5, 6, 7), default=5, help="cards in a hand (default 5)")
    add("--hands", type=_between(1, 10**9), metavar="N", help="hands to deal (default 10,000)")
    add("--seed", type=int, metavar="S", help="repeat a run exactly")
    add("--plot", type=Path, metavar="FILE", help="draw a chart in a new .png, .svg, .pdf or .jpg")
    add("--json", action="store_true", help="print one JSON object")

    add = command("play", "play", "play poker against bots")
    add("--game", choices=("draw", "holdem"), default="draw", help="default: five-card draw")
    add("--bots", type=_between(1, 9), default=3, metavar="N", help="default 3")
    add("--hands", type=_between(1, 10**9), metavar="N", help="stop after this many")
    add("--seed", type=int, metavar="S", help="repeat a game exactly")
    add("--watch", action="store_true", help="let the bots play alone")
    add("--history", type=Path, metavar="FILE.phhs", help="record hold'em hands in a new file")

    return top
