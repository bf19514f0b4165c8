"""The assignment as one frozen value, and the file in which a teacher changes it."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from pokerlab.assignment.rubric import POINTS, REQUIRED, WRITTEN, Score, tidy
from pokerlab.text import decode, printable

MAX_BYTES = 64 << 10
MAX_POINTS = 1_000_000
MAX_TITLE = 60
_MARK_LENGTH = 8
# The other columns of grades.csv, and the other words of overrides.csv.
_RESERVED = (
    *("student", "id", "total", "late", "review", "feedback", "submitted", "download", "override"),
    *("part", "score", "adjust", "comment", "reviewed", "attempt", "same as", "with", "drop"),
    *("keep", "replace"),
)
_UNDECODABLE = "\ufffd"  # What `decode` gives for a byte that is not valid.
_CHOICES = {"ace_low": ("required", "either"), "cases": ("advised", "required")}


@dataclass(frozen=True)
class Assignment:
    title: str = "Project 4"
    ace_low: str = "required"
    cases: str = "advised"
    slip: float = 0.25
    notes: str = ""
    # Only the parts that are worth something, in the rubric's order.
    points: Mapping[str, Score] = field(default_factory=lambda: MappingProxyType(POINTS))
    by_hand: Mapping[str, Score] = field(default_factory=lambda: MappingProxyType({}))

    @property
    def total(self) -> Score:
        """The points that the checker gives."""
        return tidy(sum(self.points.values()))

    @property
    def parts(self) -> dict[str, Score]:
        """Every part, with those that a person marks."""
        return {**self.points, **self.by_hand}

    @property
    def out_of(self) -> Score:
        return tidy(sum(self.parts.values()))

    @property
    def files(self) -> list[str]:
        """The modules to submit. A test file that is worth no points is not required."""
        return [name for name in REQUIRED if name in self.points or not name.startswith("test")]

    @property
    def written(self) -> list[str]:
        return [name for name in self.files if name in WRITTEN]

    @property
    def zip_name(self) -> str:
        return ("".join(filter(str.isalnum, self.title.lower())) or "project") + ".zip"

    @property
    def mark(self) -> str:
        """A short digest that tells these settings from others. The notes make no difference."""
        import hashlib  # Imported here, so that a check does not pay for loading it.

        return hashlib.sha256(replace(self, notes="").to_json().encode()).hexdigest()[:_MARK_LENGTH]

    @property
    def point(self) -> float:
        """One point in 100, which is what an own name or a further slip costs."""
        return self.total / 100

    def slip_price(self, part: str, slips: int) -> float:
        """What this many slips in one file cost."""
        if not slips:
            return 0
        first = max(self.slip * self.points.get(part, 0), self.point)
        return first + (slips - 1) * self.point

    def scaled(self, part: str, usual_points: float) -> float:
        """Convert points of the usual rubric to this assignment's."""
        return usual_points * self.points.get(part, 0) / POINTS[part]

    def to_json(self) -> str:
        """Write all the settings. Equal settings give the same text, which `from_json` reads."""
        points = {part: self.points.get(part, 0) for part in POINTS}
        return json.dumps(vars(self) | {"points": points, "by_hand": dict(self.by_hand)})

    @classmethod
    def from_json(cls, text: str) -> "Assignment":
        """A results folder must still open if a later release reserves the name of a part."""
        return _validated(json.loads(text), reserved=())


def default_settings() -> str:
    """The text of a settings file that changes nothing."""
    usual = Assignment()
    parts = {
        "card": "__lt__ and __eq__",
        "test2a": "the tests of card.py",
        "pokerhand": "the class, and classify",
        "test2b": "the tests of classify",
        "test3": "dealing and counting 10,000 hands",
        "comments": "comments of the student's own",
        "indentation": "one step of indentation in each file",
        "submission": "every file, named properly, with its header",
    }
    points = "".join(f"{f'{part} = {POINTS[part]}':18}# {parts[part]}\n" for part in POINTS)
    return f"""\
# Settings for pokerlab. Every key is optional. Give this file to each command with --settings.

# This appears in the handout, the files' headers, the reports and the name of each student's zip.
title = "{usual.title}"

# "required": A-2-3-4-5 is a straight. "either": students may count it as a straight or not.
ace_low = "{usual.ace_low}"

# The handout asks students to compare neighbouring cards. If they count the ranks instead, you and
# they are told. "advised": that costs nothing. "required": it costs as much as a slip (see below).
cases = "{usual.cases}"

# A slip is a small mistake, such as a missing colon. The first one in a file costs this share, from
# 0 to 1, of that file's points.
slip = {usual.slip}

# Your own Markdown, such as the due date and the rules on help. It goes under the handout's title.
# For several lines, put three single quotes at each end.
notes = ""

# The points for each part: any number from 0 up. A part worth 0 is left out of the assignment.
[points]
{points}
# Extra parts that you mark yourself, with any names. You give their scores in overrides.csv.
[by_hand]
# design = 10
"""


def load(path: Path | None) -> Assignment:
    """Read a teacher's settings. If there is no file, return the defaults."""
    if path is None:
        return Assignment()
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        if len(data) > MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES >> 10} KB for settings")
        text = decode(data)
        if _UNDECODABLE in text:
            line = text.partition(_UNDECODABLE)[0].count("\n") + 1
            raise ValueError(
                f"line {line} is not valid UTF-8. In your editor, choose Save As, and set the "
                "encoding to UTF-8."
            )
        return _validated(_parse(text), _RESERVED)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path}: {error}") from None


def _parse(text: str) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        try:
            import tomli as tomllib
        except ImportError:
            raise ValueError("Python 3.10 needs tomli to read it: pip install tomli") from None
    try:
        return tomllib.loads(text)
    except ValueError:
        pass
    try:  # A word processor changes quotes and spaces, so try again with plain ones.
        return tomllib.loads(text.translate(str.maketrans("“”‘’\u00a0", "\"\"'' ")))
    except ValueError as error:
        number = re.search(r"line (\d+)", str(error))
        line = text.rstrip().split("\n")[int(number[1]) - 1 if number else -1 :][:1]
        raise ValueError(f"this is not TOML: {error}: {''.join(line)[:60]}") from None


def _validated(table: dict[str, Any], reserved: Sequence[str]) -> Assignment:
    chosen = table.get("points", {})
    if not isinstance(chosen, dict):
        raise ValueError("points is a table: write [points], then lines such as pokerhand = 35")
    _check_keys(table, chosen)

    settings = vars(Assignment()) | table
    settings["title"] = _title(settings["title"])
    for key, (one, other) in _CHOICES.items():
        if settings[key] not in (one, other):
            raise ValueError(f'{key} must be "{one}" or "{other}", not {settings[key]!r}')
    points = {p: _number(f"points.{p}", n, MAX_POINTS) for p, n in (POINTS | chosen).items()}
    if not any(points.values()):
        raise ValueError("points: at least one part must be worth something")
    settings["points"] = MappingProxyType({part: n for part, n in points.items() if n})
    settings["notes"] = _notes(settings["notes"])
    settings["by_hand"] = MappingProxyType(_parts_by_hand(settings["by_hand"], reserved))
    settings["slip"] = _number("slip", settings["slip"], 1)
    return Assignment(**settings)


def _check_keys(table: dict[str, Any], points: dict[str, Any]) -> None:
    keys = [key.name for key in fields(Assignment)]
    unknown = [key for key in table if key not in keys]
    unknown += [f"points.{part}" for part in points if part not in POINTS]
    if unknown:
        raise ValueError(
            f"there is no setting {unknown[0]}. The settings are {', '.join(keys)}. Under the line "
            f"[points] go only {', '.join(POINTS)}."
        )


def _title(value: object) -> str:
    title = " ".join(value.split()) if isinstance(value, str) else ""
    if not (printable(title) == title and 0 < len(title) <= MAX_TITLE):
        raise ValueError(f"title must be plain text in quotes, of 1 to {MAX_TITLE} characters")
    return title


def _notes(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("notes must be text in quotes")
    return "\n".join(map(printable, value.expandtabs(4).strip().splitlines()))


def _parts_by_hand(table: object, reserved: Sequence[str]) -> dict[str, Score]:
    if not isinstance(table, Mapping):
        raise ValueError("by_hand is a table: write [by_hand], then lines such as design = 10")
    parts: dict[str, Score] = {}
    for name, points in table.items():
        if name in (key.name for key in fields(Assignment)):
            raise ValueError(f"{name} is a setting, which goes above the line [points]")
        if name.casefold() in (*POINTS, *reserved, *map(str.casefold, parts)):
            raise ValueError(f"by_hand.{name}: that name has another meaning; choose a new one")
        if not (printable(name) == name == name.strip() and 0 < len(name) <= MAX_TITLE):
            raise ValueError(
                f"by_hand: a part's name is plain text, of 1 to {MAX_TITLE} characters"
            )
        parts[name] = _number(f"by_hand.{name}", points, MAX_POINTS)
    return {name: points for name, points in parts.items() if points}


def _number(key: str, value: Any, most: int) -> Score:
    if type(value) not in (int, float) or not 0 <= value <= most:
        raise ValueError(f"{key} must be a number from 0 to {most:,}, not {value!r}")
    return tidy(value)
