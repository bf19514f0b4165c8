"""Typing slips of the kinds that beginners make, for any submission.

`slips` makes them, and `breaks` tells the ones that show from the harmless ones.
A submission is a dictionary from a file's name, such as "card.py", to its text.
"""

import ast
import functools
import io
import keyword
import random
import re
import subprocess
import sys
import tempfile
import tokenize
from pathlib import Path
from typing import NamedTuple

TIMEOUT = 6  # Seconds for one run; a right test3.py takes well under one.
KEY_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
# fmt: off
WRONG_KEY = {
    ":": ";", ",": ".", ".": ",", "(": "[9{", ")": "]0}", "[": "({", "]": ")}", "=": "-", "+": "=",
}
MISREMEMBERED = {
    "==": ["=", "===", "= ="], "=": ["=="], "+=": ["=+", "+", "+ ="], "!=": ["=!", "<>"],
    "<=": ["=<"], ">=": ["=>"], "and": ["&&", "AND"], "or": ["||", "OR"], "not": ["!"],
    "elif": ["else if", "elseif", "elsif"], "True": ["true"], "False": ["false"], "None": ["null"],
    "self": ["this"], "append": ["add", "push"], "len": ["length"], "sort": ["sorted"],
}
# fmt: on


class Slip(NamedTuple):
    file: str
    line: int  # Counted from 1.
    kind: str
    text: str  # The whole file, with the slip in it.


def slips(files, seed):
    """Yield slips without end, each one made on a fresh copy of a file that compiles.

    A kind is drawn first and then a place, so that rare kinds are not drowned by misspellings.
    """
    places = {}
    for name, text in sorted(files.items()):
        for token, rest in _code_tokens(text):
            for kind, length, new in _edits(token, rest):
                places.setdefault(kind, []).append((name, *token.start, length, new))
    kinds = sorted(places)
    weights = [len(places[kind]) ** 0.25 for kind in kinds]
    rng = random.Random(seed)
    while True:
        kind = rng.choices(kinds, weights)[0]
        name, row, column, length, new = rng.choice(places[kind])
        lines = files[name].split("\n")
        line = lines[row - 1]
        start = column + min(length, 0)
        lines[row - 1] = line[:start] + new + line[start + abs(length) :]
        if lines[row - 1] != line:
            yield Slip(name, row, kind, "\n".join(lines))


def _code_tokens(text):
    """Yield each token outside comments and docstrings, with the rest of its line."""
    prose = set()
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            prose.update(range(node.lineno, node.end_lineno + 1))
    code = (tokenize.NAME, tokenize.OP, tokenize.NUMBER, tokenize.STRING)
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type in code and token.start[0] == token.end[0] and token.start[0] not in prose:
            yield token, token.line[token.end[1] :].rstrip("\r\n")


def _edits(token, rest):
    """Yield (kind, length, new): `new` replaces that many characters from the token's start.

    A negative length replaces the characters before the token.
    """
    word, size = token.string, len(token.string)
    before = token.line[: token.start[1]]
    if not before.strip():
        yield "stray indent", 0, " "
        yield "indented too far", 0, "\t" if "\t" in before else "    "
        if before:
            yield "short indent", -1, ""
            yield "lost indent", -len(before), ""
        if before.endswith("    "):
            yield "tab among spaces", -4, "\t"
        if before.endswith("\t"):
            yield "spaces among tabs", -1, "    "
    if rest.strip() == "\\":
        yield "lost backslash", size + len(rest), word
        yield "space after backslash", size + len(rest), word + rest + " "
    if not rest:
        for stray in ":,.)`s":
            yield "stray last character", size, word + stray
    for other in MISREMEMBERED.get(word, []):
        yield "misremembered syntax", size, other
    if token.type == tokenize.NAME:
        for kind, new in _misspellings(word):
            yield kind, size, new
        if keyword.iskeyword(word) and re.match(r" \w", rest):
            yield "lost space", size + 1, word
        if word == "self" and (joint := re.match(r"\.|, ?|(?=\))", rest)):
            yield "lost self", size + joint.end(), ""
        if rest.startswith("()"):
            yield "lost call brackets", size + 2, word
    elif token.type == tokenize.OP:
        for other in WRONG_KEY.get(word, ""):
            yield "wrong punctuation", size, other
        if word in tuple("()[]{},."):
            yield "lost punctuation", size, ""
            yield "doubled punctuation", size, word * 2
        if word == ":":
            yield "lost colon", size, ""
    elif token.type == tokenize.NUMBER:
        for digit, letter in ("0O", "0o", "1l"):
            if digit in word:
                yield "letter for digit", size, letter.join(word.rsplit(digit, 1))
        yield "doubled digit", size, word + word[-1]
        if size > 2:
            yield "lost digit", size, word[:-1]
    elif word[0] in "'\"":
        yield "lost quote", size, word[:-1]
        yield "lost quote", size, word[1:]
        yield "unmatched quotes", size, word[:-1] + ("'" if word[0] == '"' else '"')
        yield "curly quotes", size, f"\u201c{word[1:-1]}\u201d"


def _misspellings(word):
    """Yield (kind, spelling) for each way that fingers get a name or a keyword wrong."""
    for i, char in enumerate(word):
        head, tail = word[:i], word[i + 1 :]
        if char == "_":
            yield "lost underscore", head + tail
            yield "hyphen for underscore", head + "-" + tail
            continue
        if len(word) > 1:
            yield "lost letter", head + tail
        yield "doubled letter", head + char * 2 + tail
        if tail:
            yield "swapped letters", head + tail[0] + char + tail[1:]
        if i == 0 or (char.isupper() and not word.isupper()):
            yield "wrong case", head + char.swapcase() + tail
        for row in KEY_ROWS:
            if (at := row.find(char.lower())) >= 0:
                for key in row[max(at - 1, 0) : at] + row[at + 1 : at + 2]:
                    yield "neighbouring key", head + (key.upper() if char.isupper() else key) + tail
    if len(word) > 3 and not keyword.iskeyword(word):
        yield "singular or plural", word[:-1] if word.endswith("s") else word + "s"


def breaks(files, original=None):
    """Say whether the submission visibly goes wrong under plain Python.

    It does if a file does not compile, a test file fails or runs no tests, or test3.py crashes,
    hangs or prints counts that do not add up to 10,000. To catch a slip that only stops some
    tests from running, pass the submission without the slip as `original`.
    """
    try:
        for name, text in files.items():
            compile(text, name, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return True
    passed = _tests_passed(frozenset(files.items()))
    if 0 in passed or (original and sum(passed) < sum(_tests_passed(frozenset(original.items())))):
        return True
    counts = re.findall(r":\s*(\d+)\s*$", _run(files, "test3.py"), re.MULTILINE)
    return sum(map(int, counts)) != 10_000


@functools.lru_cache(maxsize=32)
def _tests_passed(items):
    """Count the tests that each test file runs. A file with a failure counts 0."""
    files, passed = dict(items), []
    for name in ("test2a.py", "test2b.py"):
        runner = "pytest" if "pytest" in files.get(name, "") else "unittest"
        found = re.search(r"Ran (\d+) test|(\d+) passed", _run(files, "-m", runner, name))
        passed.append(int(found[1] or found[2]) if found else 0)
    return tuple(passed)


def _run(files, *arguments):
    """Run Python in a fresh copy of the submission. Return its output, or "" if it fails."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_bytes(text.encode())
        command = [sys.executable, "-B", "-E", *arguments]
        try:
            done = subprocess.run(
                command, cwd=folder, input=b"", capture_output=True, timeout=TIMEOUT, check=True
            )
        except subprocess.SubprocessError:
            return ""
    return (done.stdout + done.stderr).decode(errors="replace")
