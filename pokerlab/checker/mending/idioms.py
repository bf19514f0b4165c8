"""Passes for slips of Python's idiom, rather than of the fingers. See edits.py."""

import itertools
import re
from collections.abc import Iterator

from pokerlab.checker.mending.edits import NAME, Change, Line
from pokerlab.checker.mending.lexicon import PYTHONS_WORDS

_OPERAND = r"(?<![\w.])[A-Za-z_][\w.]*(?:\[[^\[\]]*\])?"
_SAID_OTHERWISE = {
    **{"this": "self", "null": "None", "length": "len", "size": "len", "elsif": "elif"},
    **{"add": "append", "push": "append", "append": "extend", "sorted": "sort", "function": "def"},
    **{"&&": "and", "||": "or", "!": "not ", "else if": "elif", "<>": "!=", "++": " += 1"},
    **{"=<": "<=", "=>": ">=", "=!": "!=", "=+": "+=", "=-": "-=", "//": "#"},
}


def other_languages(line: Line) -> Iterator[Change]:
    for old, new in _SAID_OTHERWISE.items():
        for found in re.finditer(rf"\b{old}\b" if old[0].isalpha() else re.escape(old), line.code):
            yield Change(*found.span(), new, 8 if new == "#" else 2)
    for found in re.finditer(r"\b(sort|shuffle)\((?P<of>[\w.]+)\)", line.code):
        yield Change(*found.span(), f"{found['of']}.{found[1]}()")
    for found in re.finditer(r"([\w.]+)\.(?:len|length|size)\b(?:\(\))?", line.code):
        yield Change(*found.span(), f"len({found[1]})")


def brackets(line: Line) -> Iterator[Change]:
    """The other kind of brackets, or one that closes too soon or too late."""
    code = line.code.rstrip()
    for found in re.finditer(r"(?=(\([^()]*\)|\[[^\[\]]*\]))", code):
        inside, other = found[1][1:-1], "[]" if found[1][0] == "(" else "()"
        yield Change(
            *found.span(1), other[0] + inside + other[1], 1, f"these brackets should be `{other}`"
        )
    edges = [
        token.end() for token in line.tokens() if token[0][-1].isalnum() or token[0][-1] in ")]'\""
    ]
    for bracket in (token for token in line.tokens() if token[0] in ")]"):
        for edge in (e for e in edges if e not in bracket.span() and abs(e - bracket.start()) < 25):
            start, end = sorted([edge, bracket.start() + (edge < bracket.start())])
            moved = (
                bracket[0] + code[start : end - 1]
                if edge < bracket.start()
                else code[start + 1 : end] + bracket[0]
            )
            yield Change(start, end, moved, -1, f"a `{bracket[0]}` is in the wrong place")


def rearrangements(line: Line) -> Iterator[Change]:
    """The sides of `=` swapped; a `+`, a parameter or a `str` left out."""
    code = line.code.rstrip()
    if counter := re.fullmatch(r".*\] *(=) *1", code):
        yield Change(*counter.span(1), "+=", 2, "`= 1` sets it to one, and `+= 1` adds one")
    if sides := re.fullmatch(r"\s*((\w+) *= *(self\.\w+))", code):
        yield Change(
            *sides.span(1), f"{sides[3]} = {sides[2]}", 2, "what is set goes on the left of `=`"
        )
    if heading := re.match(r"\s*def \w+\(.*?()\)", code):
        for name in sorted(
            {*re.findall(r"(?<![\w.])[a-z]\w*", line.below)} - PYTHONS_WORDS - {*NAME.findall(code)}
        ):
            yield Change(*heading.span(1), f", {name}", 1, f"the parameter `{name}` is missing")
    for found in (
        re.finditer(r"(?<=\+) *([\w.\[\]]+)(?![\w(.\[])", code) if re.search("['\"]", code) else ()
    ):
        yield Change(
            *found.span(1), f"str({found[1]})", 2, "a number needs `str()` to be added to text"
        )


def statements(line: Line) -> Iterator[Change]:
    """For a line that Python cannot read: a word too many, the wrong keyword, `=` for `==`."""
    code, tokens = line.code.rstrip(), line.tokens()
    for token, following in itertools.pairwise(tokens):
        if token[0].isidentifier() and following[0][0].isalnum():
            yield Change(token.start(), following.start(), "", -1)
    for found in re.finditer(r"(?<![=!<>])=(?!=)|===", code):
        yield Change(*found.span(), "==", 1)
    for other in {"def": ["class"], "class": ["def"], "else": ["elif"], "elif": ["else", "if"]}.get(
        tokens[0][0], []
    ):
        yield Change(*tokens[0].span(), other, 1)
    if parent := re.match(r"class \w+( *(?:extends|:|<) *([\w.]+) *:?)$", code):
        yield Change(*parent.span(1), f"({parent[2]}):", 6, "a parent class goes in brackets")
    if backwards := re.match(r"import (.+) from (\S+)$", code):
        yield Change(
            *backwards.span(), f"from {backwards[2]} import {backwards[1]}", 6, "`from` comes first"
        )
    if condition := re.match(r"\s*else( .*):$", code):
        yield Change(*condition.span(1), "", 0, "`else` takes no condition")
    if printed := re.match(r"\s*print( +)(.+)", code):
        yield Change(
            printed.start(1), printed.end(), f"({printed[2]})", 6, "`print` needs brackets"
        )
    if heading := re.match(r"\s*()\w+ *\(.*\) *:$", code):
        yield Change(*heading.span(1), "def ", 2)


def forms(line: Line) -> Iterator[Change]:
    """What beginners leave out of a statement, or put in, whatever it is about."""
    code = line.code

    def each(pattern: str, new: str, odds: float, advice: str) -> Iterator[Change]:
        for found in re.finditer(pattern, code):
            yield Change(*found.span("x"), found.expand(new), odds, found.expand(advice))

    for found in (
        re.finditer(r"\b[^\W\d]\w*", code)
        if not re.match(r"\s*(from|import|class|def)\b", code)
        else ()
    ):
        word, (start, end), has = found[0], found.span(), line.lexicon.has
        owned = code[start - 1 : start] == "."
        if not re.match(r" *(\(|=[^=])", code[end:]) and (
            has(word, "(")
            or has("def", word)
            or has("class", word)
            or (owned and word in PYTHONS_WORDS)
        ):
            yield Change(
                end, end, "()", 2, f"`{word}` is named here, but not called: it needs `()`"
            )
        if (
            not owned
            and word != "self"
            and (has(".", word) or has("def", word) or word in line.blamed)
        ):
            advice = f"`{word}` needs `self.` before it, or Python takes it for a local variable"
            yield Change(
                start,
                start,
                "self.",
                4 if re.match(r" *=[^=]", code[end:]) or word in line.blamed else 0,
                advice,
            )
        for module in re.findall(r"\w+", line.modules) if word in line.blamed and not owned else ():
            yield Change(start, start, f"{module}.", 9, f"`{word}` needs `{module}.` before it")
    yield from each(r"(\w+)(?P<x>\(\))", "", -2, r"`\1` is a value, not a method: it takes no `()`")
    for found in re.finditer(r"(?<![\w.])(\w+)\.(?=(\w+))", code):
        if found[1] == "self" or found[1] in line.blamed:
            odds = 8 if found[1] in line.blamed and line.lexicon.has("import", found[2]) else -2
            yield Change(*found.span(), "", odds, f"`{found[2]}` takes no `{found[0]}` before it")
    yield from each(
        r"\bin +(?P<x>\(([^()]*,[^()]*)\)|(\w+|len\(.*\))) *:",
        r"range(\2\3)",
        3,
        "a loop over numbers needs `range`",
    )
    yield from each(
        r"""__name__ *== *(?P<x>(["'])(?!__main__\2)\w*\2)""",
        '"__main__"',
        9,
        'Python names the script `"__main__"`',
    )
    yield from each(
        r"""(?<![\w"'}])(?P<x>)(["'])[^"']*\{[a-zA-Z][^"']*\2(?!\.format)""",
        "f",
        4,
        "a string fills in its braces only with an `f` before it",
    )
    yield from each(r"^\s*def \w+\((?P<x>)\)", "self", 3, "a method's first parameter is `self`")
    yield from each(
        r"^\s*def \w+\((?P<x>)(?!self\b)\w", "self, ", 2, "a method's first parameter is `self`"
    )
    yield from each(r"\w\((?P<x>self(, *|(?=\))))", "", -2, "Python passes `self` by itself")
    yield from each(
        r"^\s*[\w.\[\]]+ *(?P<x>==)", "=", 4, "`==` only compares; to store a value, use one `=`"
    )
    yield from each(
        r"^\s*(?P<x>[\w.]+ *= *)[\w.]+\.(sort|shuffle|append|extend|classify)\(",
        "",
        4,
        r"`\2()` changes things in place and returns None, so do not assign its result",
    )
    yield from each(
        r"^\s*(?P<x>)(?!(?:if|elif|while|return|assert)\b)[\w.\[\]]+(\.pop\(| *(==|[<>]))",
        "return ",
        2,
        "the value is worked out, but not returned",
    )
    yield from each(
        r"^\s*(?P<x>)(?!(?:if|el\w+|for|while|def|class|return|print|import|from|raise|assert|pass)\b)[\w(\[](?!.*[^=!<>]=[^=])",
        "return ",
        -2,
        "the value is worked out, but not returned",
    )
    yield from each(
        r"""(?P<x>(["'])([A-Z_]{5,})\2)""",
        r"\3",
        3,
        "in quotes, a constant's name is just text; write it without quotes",
    )
    yield from each(r", *(?P<x>[CDHS])\)", r'"\g<x>"', 3, "a suit is text, so it goes in quotes")
    yield from each(
        r"^\s*(?P<x>(?:super\(\)|\w+)\.__init__\((?:self)?\))",
        "self._cards = []",
        1,
        "this fills the hand with a whole deck; start from an empty list",
    )
    yield from each(
        r"^class Test\w*(?P<x>(\(\))?):",
        "(unittest.TestCase)",
        3,
        "a class of tests inherits from `unittest.TestCase`",
    )
    yield from each(
        r"^\s*(?P<x>while (\w+) *< *(\w+)):",
        r"for \2 in range(\2, \3)",
        0,
        r"`\2` never changes, so this loop never ends",
    )
    yield from each(
        r"^\s*(?:from|import) \w+(?P<x>\.py)\b", "", 4, "an import names a file without its `.py`"
    )
    for token in line.tokens():
        if re.fullmatch(r"""["'](\w{2,3}, *){4}\w{2,3}["']""", token[0]):
            yield Change(
                *token.span(),
                re.sub(", *", " ", token[0]),
                3,
                "the cards are written with spaces between them, not commas",
            )

    # A card where its rank was meant.
    beside_number = rf"{_OPERAND}(?<!rank)(?= *(?:[=!]=|[-+<>]) *\d)"
    for field in [".rank", ".suit"] + [
        f".{w}()" for w in ("get_rank", "getRank") if line.lexicon.words[w]
    ]:
        advice = f"this is a card, where its `{field}` is meant"
        for found in (
            re.finditer(rf"{_OPERAND}(?![\w.(\[])", code)
            if re.search(r"rank|suit|Rank|[-+=<>] *\d", code)
            else ()
        ):
            compared = re.match(r" *([=!]=|[-+<>])", code[found.end() :]) or re.search(
                r"([=!]=|[<>]) *$", code[: found.start()]
            )
            if compared and not re.search(r"(?i)rank|suit|^[A-Z_]{4}", found[0][-6:]):
                yield Change(found.end(), found.end(), field, 0, advice)
        if len(re.findall(beside_number, code)) > 1:
            yield Change(
                0,
                len(code.rstrip()),
                re.sub(beside_number, rf"\g<0>{field}", code.rstrip()),
                0,
                advice,
            )
