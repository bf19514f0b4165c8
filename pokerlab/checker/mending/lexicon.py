"""What is usual in a student's own text. A slip is unusual, and its mend makes the line less so."""

import builtins
import functools
import keyword
import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

# An f-string holds code, so it is not one token.
TOKEN = re.compile(
    r"""(?<![\w"'])(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\w+|[-+*/<>=!]=|->|//|\*\*|\S"""
)
_MORE = """self __init__ __lt__ __eq__ __gt__ __len__ __str__ __repr__ __hash__ __name__ __main__
unittest TestCase setUp subTest main assertEqual assertNotEqual assertTrue assertFalse assertLess
assertGreater assertIs assertIn assertRaises pytest mark parametrize fixture raises random math sys
argparse collections Counter functools total_ordering dataclass enum key reverse sep end test"""
PYTHONS_WORDS = frozenset(
    word
    for words in (
        keyword.kwlist,
        dir(builtins),
        dir(list),
        dir(str),
        dir(dict),
        dir(set),
        dir(random),
        dir(math),
    )
    for word in words
    if not word.startswith("_")
) | frozenset(_MORE.split())


@functools.lru_cache(4096)
def _kind(token: str) -> str:
    if keyword.iskeyword(token):
        return token
    if token.isidentifier():
        return "name"
    return (
        "number"
        if token[:1].isdigit()
        else "text"
        if len(token) > 1 and token[0] in "'\""
        else token
    )


def _tokens(line: str) -> list[str]:
    return ["", "", *TOKEN.findall(line), ""]


def _pieces(word: str) -> list[str]:
    return re.findall(r"[a-z]{2,}", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", word).lower())


def _threes(piece: str) -> list[str]:
    return [f" {piece} "[n : n + 3] for n in range(len(piece))]


def _blurred(word: str) -> set[str]:
    """Two words share one of these if they differ by a letter, by case or by underscores."""
    plain = word.lower().replace("_", "")[:40]
    return {plain, *(plain[:n] + plain[n + 1 :] for n in range(len(plain)))}


class Lexicon:
    def __init__(self, code: Iterable[str], prose: str) -> None:
        """Learn from lines of code, and from any text in which words are spelled."""
        self._counts: Counter[object] = Counter()
        self.words: Counter[str] = Counter()
        for line in filter(str.strip, code):
            tokens = _tokens(line)
            self.words.update(filter(str.isidentifier, tokens))
            for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False):
                self._counts.update(self._keys(a, b, c))
        self._pieces = Counter(
            p for word in {*re.findall(r"\w+", prose), *PYTHONS_WORDS} for p in _pieces(word)
        )
        self._threes = Counter(three for piece in self._pieces for three in _threes(piece))
        self._alike: dict[str, list[str]] = defaultdict(list)
        for word in sorted({*self.words, *PYTHONS_WORDS}):
            for blur in _blurred(word):
                self._alike[blur].append(word)

    @staticmethod
    def _keys(a: str, b: str, c: str) -> tuple[object, ...]:
        """Each count, then the count of what it is a share of."""
        x, y, z = _kind(a), _kind(b), _kind(c)
        return (
            (a, b, c),
            (a, b, 0),
            (b, c),
            (b, 0),
            (1, x, y, z),
            (1, x, y),
            (2, y, z),
            (2, y),
            c,
            (z,),
        )

    def _surprise(self, tokens: Sequence[str], own: int) -> float:
        """`own` is 1 for text that was itself counted."""
        total = 0.0
        for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False):
            n = [max(0, self._counts.get(key, 0) - own) for key in self._keys(a, b, c)]
            kind = 0.6 * n[4] / (n[5] + 1) + 0.4 * (n[6] + 0.02) / (n[7] + 1)
            word = (
                (n[8] + (0.5 if c in PYTHONS_WORDS else 0.05)) / (n[9] + 0.5)
                if _kind(c) != c
                else 1
            )
            total -= math.log(0.4 * n[0] / (n[1] + 1) + 0.3 * n[2] / (n[3] + 1) + 0.3 * kind * word)
        return total

    def gain(self, old: str, new: str) -> float:
        """Say how much more usual a line becomes."""
        before, after = _tokens(old), _tokens(new)
        start, end, most = 2, 0, min(len(before), len(after))
        while start < most and before[start] == after[start]:
            start += 1
        while end < most - start and before[-1 - end] == after[-1 - end]:
            end += 1
        window = slice(start - 2, 2 - end if end > 2 else None)
        # Dropping a token, or running two together, saves a surprise, but makes no better a line.
        coined = sum(
            t.isidentifier() and not self.words[t] and t not in PYTHONS_WORDS for t in after[window]
        )
        return (
            self._surprise(before[window], 1)
            - self._surprise(after[window], 0)
            - 10 * coined
            - 2 * max(0, len(before) - len(after))
        )

    def spelling(self, word: str) -> float:
        """Say how like other words a name is spelled, from 0 to 1."""

        def usual(piece: str) -> float:
            threes = _threes(piece)
            shared = sum(self._threes[three] > 1 for three in threes) / len(threes)
            return 1 if self._pieces[piece] > 1 else 0.8 * shared

        pieces = _pieces(word)
        return 1 if word in PYTHONS_WORDS or not pieces else sum(map(usual, pieces)) / len(pieces)

    def has(self, first: str, second: str) -> bool:
        """Say whether one token ever follows another."""
        return bool(self._counts[first, second])

    def is_known(self, word: str) -> bool:
        return word in PYTHONS_WORDS or self.words[word] > 1

    def near(self, word: str, widely: bool = False) -> list[str]:
        """List the names that this may be a misspelling of."""
        found = {other for blur in _blurred(word) for other in self._alike.get(blur, ())}
        if widely:
            found.update(get_close_matches(word, sorted(self.words), 6, 0.6))
        return sorted(found - {word})
