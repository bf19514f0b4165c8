"""Small edits of one line. Each pass proposes some; none knows whether they help.

No pass writes a case, a test or an assertion, takes a statement's work away, or draws on the
solution. Nor does any turn one rule of poker into another, as `and` for `or`, or `if` for `elif`.
"""

import itertools
import keyword
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pokerlab.assignment.vocabulary import TYPES
from pokerlab.checker.mending.lexicon import PYTHONS_WORDS, TOKEN, Lexicon


class Line(NamedTuple):
    code: str  # With any comment blanked out.
    lexicon: Lexicon
    blamed: frozenset[str]  # The names in Python's complaint.
    above: str = ""  # The few lines before,
    below: str = ""  # and after.
    modules: str = ""  # Those that the file imports whole.

    def tokens(self) -> list[re.Match[str]]:
        return list(TOKEN.finditer(self.code))


class Change(NamedTuple):
    start: int
    end: int
    new: str
    odds: float = 0  # How much likelier than other slips this one is, as a logarithm.
    advice: str = ""  # If empty, the old and new text say enough.
    of_value: bool = False  # Both readings are good Python, and only the meaning differs.


Pass = Callable[[Line], Iterator[Change]]

NAME = re.compile(r"(?<![\w\\])\d?[^\W\d]\w*")
# What a key is mistaken for: its neighbours, itself without shift, or its look-alikes.
_MEANT = {
    **{"(": "[{)", ")": "]}(", "[": "({]", "]": ")}[", "{": "([", "}": ")]", "9": "(", "0": ")"},
    **{",": ".:", ".": ",", ";": ":,", ":": ",=", "-": "=_+", "=": "+-:", "+": "=-*", "*": "+"},
    **{"'": '"', '"': "'", "`": "'\"", "/": "\\", "O": "0", "o": "0", "l": "1", "I": "1"},
    **{"<": ">,", ">": "<.", "“": '"', "”": '"', "‘": "'", "’": "'", "–": "-", "_": "-"},
}


def _is_fixed(word: str) -> bool:
    """Swapping one of these for another is a change of mind, not of spelling."""
    return word in (
        *TYPES,
        "TWO_PAIRS",
        "assertTrue",
        "assertFalse",
        "assertEqual",
        "assertNotEqual",
    )


def names(line: Line) -> Iterator[Change]:
    """The nearest known names."""
    lexicon = line.lexicon
    for token in line.tokens():
        quoted = token[0][0] in "'\""
        for found in NAME.finditer(line.code, *token.span()):
            word, blamed = found[0], found[0] in line.blamed and not quoted
            if (
                (quoted and len(word) < 4)
                or (keyword.iskeyword(word) and len(word) > 3)
                or word.startswith("test_")
            ):
                continue
            settled = lexicon.is_known(word) and not blamed
            for other in lexicon.near(word, widely=blamed):
                if _is_fixed(word) and _is_fixed(other) and not blamed:
                    continue
                odds = (
                    3 * (lexicon.spelling(other) - lexicon.spelling(word))
                    - 3 * settled
                    - 2 * quoted
                )
                if other in line.blamed and not settled and odds > 0.3:
                    odds += 4  # It may be the definition that is misspelled, far from the crash.
                odds += 2 if blamed or other in line.blamed else -2 if line.blamed else 0
                yield Change(*found.span(), other, odds, of_value=settled)
            for other in sorted({*NAME.findall(line.above)} - PYTHONS_WORDS) if blamed else ():
                yield Change(*found.span(), other, 1.5)
    heading = re.match(r"\s*def +(?!test)([a-zA-Z][a-z]{2,5})[_A-Z\d]", line.code)
    if heading and "test" in lexicon.near(heading[1]):
        yield Change(*heading.span(1), "test", 6)


def spaces(line: Line) -> Iterator[Change]:
    """A word that is two, and two that are one."""
    for found in re.finditer(r"\w{3,}", line.code):
        word = found[0]
        for cut in range(1, len(word)) if not line.lexicon.is_known(word) else ():
            left, right = word[:cut], word[cut:]
            if any(line.lexicon.is_known(half) and len(half) > 1 for half in (left, right)):
                for joint in " " if keyword.iskeyword(left) else (" ", ".", "(", "[", ", "):
                    yield Change(*found.span(), left + joint + right, -1)
            if word[cut] in "90" and left:
                yield Change(*found.span(), left + _MEANT[word[cut]] + right[1:], -1)
    for found in re.finditer(r"(?=\b((\w+)[-, .](\w+)))", line.code):
        for joined in (found[2] + found[3], f"{found[2]}_{found[3]}"):
            thousands = re.fullmatch(r"\d+[,. ]000", found[1]) and "_" not in joined
            if thousands or line.lexicon.words[joined] or joined.startswith(("test_", "__")):
                yield Change(*found.span(1), joined, 3)
    for found in re.finditer(r"(?<=[-+=!<>]) +(?==)|(?<=\\) +$", line.code):
        yield Change(*found.span(), "", 3, "there is a space too many")


def punctuation(line: Line) -> Iterator[Change]:
    """Drop, swap or insert one mark."""
    code = line.code
    inside = {
        n for t in line.tokens() if t[0][0] in "'\"" for n in range(t.start() + 2, t.end() - 2)
    }
    for place, char in enumerate(code):
        in_word = char.isalnum() or char == "_"
        if char.isspace() or (place in inside and char not in "()[]{},:'\""):
            continue
        if not in_word:
            yield Change(
                place,
                place + 1,
                "",
                -4 if code[place - 1 : place + 2].count("=") == 2 else code[place - 1] == char,
                of_value=char in "<>-",
            )
        beside_digit = any(map(str.isdigit, code[max(0, place - 1) : place + 2]))
        alone = not re.search(r"\w", code[place - 1 : place] + code[place + 1 : place + 2])
        for new in _MEANT.get(char, "") if not in_word or beside_digit or alone else ():
            yield Change(place, place + 1, new, 0.5, of_value=char in "<>+-*" and new in "<>+-*")
    tokens = line.tokens()
    last = len(code.rstrip())
    for place in sorted({edge for token in tokens for edge in token.span()}):
        for new in [
            *":()[]{},.=\"'",
            *([" \\", " *", "():", " pass", "))"] if place == last else []),
        ]:
            yield Change(place, place, new, 1 if place == last else -1)
    for found in re.finditer(r"""["'][^"']*?(?=[,)\]])|(?<=[(\[ ])\w+(?=["'])""", code):
        for quote in "\"'":
            place = found.end() if found[0][0] in "\"'" else found.start()
            yield Change(place, place, quote)
    for token in tokens[-1:] + [b for a, b in itertools.pairwise(tokens) if a[0] == b[0]]:
        if len(token[0]) == 1 or tokens[tokens.index(token) - 1][0] == token[0]:
            yield Change(*token.span(), "", 1)
    if last > 1 and code[last - 1].isalpha() and not line.lexicon.is_known(tokens[-1][0]):
        yield Change(last - 1, last, "")
    first = len(code) - len(code.lstrip())
    prose = re.match(r"[^\W\d]+:? +[^\W]+\b(?![(.\[])[^=(]*$|[\w-]+\.py *$|\W+$", code[first:])
    if prose and not keyword.iskeyword(tokens[0][0]):
        yield Change(first, first, "# ", 2, "this reads as a comment, but has no `#`")


def values(line: Line) -> Iterator[Change]:
    """A digit too many, too few or one out; a comparison the wrong way; a card miswritten."""
    for token in line.tokens():
        word, others = token[0], []
        if word.isdecimal() and len(word) < 9:
            others = [word[:n] + word[n + 1 :] for n in range(len(word))] + [word + "0"]
            others += [str(int(word) + step) for step in (-1, 1) if int(word) + step >= 0]
        elif word in ("==", "!=", "<", ">", "<=", ">="):
            others = {"==": ["!="], "!=": ["=="]}.get(word, [word[0], word[0] + "="])
        elif word[0] in "'\"" and 2 < len(word) < 30:
            others = [
                word.upper(),
                word.strip("'\" ").join(word[0] * 2),
                re.sub(r"(?<=[CDHS])(?=[\dJQKA])", " ", word),
            ]
        for other in dict.fromkeys(others):
            if other and other != word:
                yield Change(
                    *token.span(),
                    other,
                    (len(word) > len(other)) - 1 + 3 * ("IndexError" in line.blamed),
                    of_value=True,
                )
