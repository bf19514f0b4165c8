"""Finding a name, a project number and a date in a header, however they are written."""

import re
from collections.abc import Iterable

_MAX_LINE = 200  # Only this many characters of a line are examined.
_MIN_NAME_LETTERS, _MAX_NAME_WORDS = 2, 6

_MONTH = (
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    r"|ene|abr|ago|dic|f[eé]v|avr|mai|jui|ao[uû]|déc|mär|okt|dez|out)[a-zéûç]{0,7}\b\.?"
)
_DATE = re.compile(
    rf"{_MONTH}[ ,/.-]{{0,3}}(?:the )?\d{{1,4}}(?:st|nd|rd|th)?(?:,? \d{{4}})?"
    rf"|\d{{1,2}}(?:st|nd|rd|th|er)?[ ,/.-]{{0,3}}(?:of |de )?{_MONTH}(?:,? \d{{4}})?"
    r"|\d{1,2}(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\d{0,4}"
    r"|\d{1,4} ?[-/.] ?\d{1,2} ?[-/.] ?\d{1,4}|\b\d{1,2}[-/]\d{1,4}\b|\b\d{1,2}\.\d{1,2}\."
    r"|\b20\d\d[01]\d[0-3]\d\b|\d{1,2} ?[月월] ?\d{1,2}|\bdate\b[^\d]{0,20}\d+",
    re.IGNORECASE,
)
_PROJECT = re.compile(
    r"\b(?:pro[jy]e[ck]?t[oa]?|proj|prj|assignment|program|lab|homework|hw|pa|p)"
    r"(?:[\s.:#=_-]|number|num|no){0,6}"
    # A number in words or Roman numerals must be a separate word: Pavi and Labi are names.
    r"(?:\d+[a-z]?|(?<![a-z])(?:one|two|three|four|five|six|seven|[ivx]{1,4}))\b"
    r"|^#?\d{1,2}$",
    re.IGNORECASE,
)
_NAME_LABEL = re.compile(
    r"(?<!file )(?<!project )(?<!program )(?<!course )(?<!class )"
    r"\b(?:(?:name|nom(?:e|bre)?|author|autor|auteur|student|programmer)s?(?:\(s\))?\s*[:=-]|by\b:?)|@author:?",
    re.IGNORECASE,
)
# For each field, what shows that a line is meant for it.
LABELS = {
    "your name": _NAME_LABEL,
    "the project number": re.compile(r"\bproject\b", re.IGNORECASE),
    "the date": re.compile(r"\bdate\b", re.IGNORECASE),
}
_PLACEHOLDER = re.compile(
    r"^[<\[{(].*[>\]})]$|\b(?:your|name|todo|tbd|xxx+|first ?last|firstname)\b|^student$",
    re.IGNORECASE,
)
_FILE = re.compile(r"[\w-]+\.py\b")
_NAME_WORD = re.compile(r"[^\W\d_][^\W\d]*(?:[.'’-][^\W\d]*)*")  # Letters, as in O'Sample-Smith.
_NOT_NAMES = re.compile(
    r"poker|hands?|pokerhand|cards?|decks?|tests?|testing|unit|class|classes|file|date|due|project"
    r"|(?:mon|tues?|wed(?:nes)?|thur?s?|fri|sat(?:ur)?|sun)(?:day)?|fall|spring|today's|playing"
    r"|the|this|of|for|and|to|is|in|on|a|an|imports?|created|author|header|utf|coding|python",
    re.IGNORECASE,
)


def is_field(line: str) -> bool:
    """Say whether a line holds a labelled name, a project number, a date or a file's name."""
    labelled = _NAME_LABEL.match(line) or _FILE.fullmatch(line.rpartition(" ")[2])
    return bool(labelled or _DATE.search(line) or _PROJECT.search(line))


def missing_from(lines: Iterable[str], title: str = "Project 4") -> list[str]:
    """List what a header lacks. The assignment's title counts as the project number."""
    lines = [
        re.sub(rf"(?i)(?<!\w){re.escape(title)}(?!\w)", "Project 4", line[:_MAX_LINE])
        for line in lines
    ]
    found = {
        "your name": any(map(_has_name, lines)),
        "the project number": any(map(_PROJECT.search, lines)),
        "the date": any(_DATE.search(_PROJECT.sub(" ", line)) for line in lines),
    }
    return [field for field, present in found.items() if not present]


def _has_name(line: str) -> bool:
    """Say whether a line has someone's name, with or without a label such as "Name:"."""
    # Replace the other fields with a separator, so that they are not mistaken for a name.
    line = _FILE.sub("|", _DATE.sub("|", _PROJECT.sub("|", line)))
    if label := _NAME_LABEL.search(line):
        name = re.split(r"\||\s\w+:", line[label.end() :])[0].strip()  # Up to the next field.
        name = re.sub(r"(?<=\w) *<\S+@\S+>", "", name)  # Without an email address.
        if name or label.start() == 0:
            letters = sum(map(str.isalpha, name))
            return letters >= _MIN_NAME_LETTERS and not _PLACEHOLDER.search(name)
    if ":" in line.partition("|")[0]:
        return False  # It is labelled as something else.
    # Remove text in brackets, email addresses and student numbers.
    line = re.sub(r"(?<=\w) *\(.*?\)|\S+@\S+|\d{5,}", "", line)
    return any(map(_looks_like_name, re.split(r"[|,;:\t]| - | {3}", line)))


def _looks_like_name(text: str) -> bool:
    """Say whether unlabelled text is a few words that could be a name."""
    words = text.strip(" -–—/").split()
    if not 1 <= len(words) <= _MAX_NAME_WORDS or _PLACEHOLDER.search(text.strip()):
        return False
    if not all(map(_NAME_WORD.fullmatch, words)):
        return False
    ordinary = [bool(_NOT_NAMES.fullmatch(word.strip("."))) for word in words]
    capitalised = not any(word[0].islower() for word in words)
    # A capitalised name may include an ordinary word, as "Sample Card" does.
    return not any(ordinary) or (capitalised and not all(ordinary))
