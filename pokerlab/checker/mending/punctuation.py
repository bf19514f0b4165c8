"""Near misses of punctuation: one symbol lost, doubled or mistaken in one statement."""

import ast
import keyword
import math
import re
from collections.abc import Iterator

from pokerlab.checker import lexer
from pokerlab.checker.lexer import Statement, Token
from pokerlab.checker.mending import oddities
from pokerlab.checker.mistakes.edits import Change, Edit, Way, changed, new_lines
from pokerlab.checker.mistakes.names import HANDOUTS, Names, bound_by, is_near
from pokerlab.checker.mistakes.statements import parse_alone
from pokerlab.checker.source import Source, name_of

MAX_TOKENS = 600  # A longer statement is not edited.
# What a key is struck for: its neighbour, itself with or without shift, or its look-alike.
_MEANT = {
    **{"(": "[{", ")": "]}", "[": "({", "]": ")}", "{": "([", "}": ")]"},
    **{",": ".:", ".": ",", ";": ":,", ":": ",=", "-": "=_", "=": "+", "+": "="},
    **{"9": "(", "0": ")", "O": "0", "o": "0", "l": "1", "I": "1"},
}
_LIKELY, _LESS_LIKELY = 0, 1


def edits(module: str, source: Source, statement: Statement, names: Names) -> Iterator[Edit]:
    """Yield the edits that make a statement readable, or less odd, and that bring in no flaw."""
    text, start = source.text[statement.span], statement.span.start
    before, tokens = parse_alone(text), lexer.tokens(text)
    judge = _Judge(module, names, tokens)
    most = math.inf if isinstance(before, SyntaxError) else judge.count(before)
    if not most or len(tokens) > MAX_TOKENS:
        return
    candidates = [*_within_words(tokens, names), *_mistaken(text, tokens)]
    if isinstance(before, SyntaxError):
        # A string that is never closed shows which line to look at.
        blamed = {token.line for token in tokens if _is_open(token)}
        candidates += _anywhere(text, [t for t in tokens if t.line in blamed or not blamed])
    for change, unlikeliness in candidates:
        if not judge.may_balance(text, change) or _ends_a_number_with_a_dot(text, change):
            continue
        after = parse_alone(mended := changed(text, [change]))
        if isinstance(after, ast.Module) and judge.is_sound(after) and judge.count(after) < most:
            old, new = text[change.start : change.end], change.new
            lines = new_lines(source, [Change(start + change.start, start + change.end, new)])
            way = Way.SPELLING if old.isalnum() and new.isalpha() else Way.PUNCTUATION
            rows = lexer.rows(mended)
            unbalanced_lines = sum(lexer.depth(row) != 0 for row in rows)
            quoted = sum(len(t.text) for row in rows for t in row if t.kind == "string")
            doubt = judge.count(after), unbalanced_lines, quoted, unlikeliness
            yield Edit(way, module, min(lines), lines, _in_words(old, new), (old, new), doubt)


class _Judge:
    """Counts what is wrong with the readings of one statement."""

    def __init__(self, module: str, names: Names, tokens: list[Token]) -> None:
        self.names, self.visible, self.attributes = names, names.visible(module), names.attributes
        self.depth = lexer.depth(tokens)
        self.has_open_string = any(_is_open(token) for token in tokens)
        code = " ".join(token.text for token in tokens)
        self.typed = {*re.findall(r"(?<!\. )\b\w+", code), *re.findall(r"\. \w+", code)}

    def may_balance(self, text: str, change: Change) -> bool:
        """Most changes leave the brackets unmatched, which is quicker to see than to parse."""
        old = text[change.start : change.end]
        depth = sum(change.new.count(b) - old.count(b) for b in lexer.OPENING)
        depth -= sum(change.new.count(b) - old.count(b) for b in lexer.CLOSING)
        return self.has_open_string or self.depth + depth == 0

    def _loose(self, tree: ast.AST) -> list[str]:
        """List the names that mean nothing, and those that are set but never used."""
        nodes = list(ast.walk(tree))
        own = {name for node in nodes for name in bound_by(node)}
        found = []
        for node in nodes:
            word, is_read = name_of(node), isinstance(getattr(node, "ctx", None), ast.Load)
            if isinstance(node, ast.Attribute):
                is_known = word in self.attributes or word in HANDOUTS
                is_known |= f". {word}" in self.typed and self.names.is_known(word)
                found += [f". {word}"] * (not is_known)
            elif isinstance(node, ast.Name):
                used = word in self.names.reads or not word.strip("_")
                found += [word] * (word not in self.visible | own if is_read else not used)
        return found

    def count(self, tree: ast.AST) -> int:
        return len(self._loose(tree)) + sum(map(oddities.is_odd, ast.walk(tree)))

    def is_sound(self, tree: ast.AST) -> bool:
        """A reading may not be odd, nor make up a name."""
        is_odd = any(map(oddities.is_odd, ast.walk(tree)))
        imported = [node.name for node in ast.walk(tree) if isinstance(node, ast.alias)]
        unknown = [
            word for word in imported if word.isidentifier() and not self.names.is_known(word)
        ]
        parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        unused = parameters - {*self.names.reads, "self"}
        return not is_odd and self.typed.issuperset([*self._loose(tree), *unknown, *unused])


def _ends_a_number_with_a_dot(text: str, change: Change) -> bool:
    """Python reads `n += 1.`, but nobody means it."""
    if change.new != ".":
        return False
    is_after_a_number = bool(re.search(r"\b\d+$", text[: change.start]))
    return is_after_a_number and not text[change.end :][:1].isdigit()


def _is_open(token: Token) -> bool:
    closed = re.fullmatch(lexer.ONE_LINE_STRING, token.text.lstrip("fFrR")) or token.fields
    return token.kind == "string" and not closed


def _within_words(tokens: list[Token], names: Names) -> Iterator[tuple[Change, int]]:
    """A keyword misspelled, two words run together, or a letter for a digit."""
    for token in tokens:
        word = token.text
        if token.kind not in ("name", "number") or (word in names.reads and names.is_known(word)):
            continue
        for other in keyword.kwlist if not keyword.iskeyword(word) else []:
            is_short = len(other) == 2 and len(word) <= 2 and set(word) & set(other)
            if is_near(word, other) or is_short:
                yield Change(token.start, token.end, other), _LIKELY
        for cut in range(len(word)):
            place, left = token.start + cut, word[:cut]
            # Where there is an `i`, an `I` is no likelier to be a 1.
            for new in "" if names.is_known(word.swapcase()) else _MEANT.get(word[cut], ""):
                if new in "()" or (word[:cut] + new + word[cut + 1 :]).isdigit():
                    # 2000 may be 200) or 2000), and only running can tell.
                    yield Change(place, place + 1, new), _LESS_LIKELY if word.isdigit() else _LIKELY
            is_a_word = names.is_known(left) or left in names.reads or left.isdigit()
            if left and is_a_word and not word.isdigit():
                for joint in " " if keyword.iskeyword(left) else " .,([":
                    yield Change(place, place, joint), _LIKELY if joint == " " else _LESS_LIKELY


def _mistaken(text: str, tokens: list[Token]) -> Iterator[tuple[Change, int]]:
    """One symbol for another, or something stray at the end of a line."""
    for spaces in re.finditer(r"(?<=\\) +(?=\n)", text):
        yield Change(*spaces.span(), ""), _LIKELY
    for words in re.finditer(r"\b[A-Z]+(?: [A-Z]+)+\b", text):  # As in FULL HOUSE.
        yield Change(*words.span(), words[0].replace(" ", "_")), _LIKELY
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        is_last = following is None or following.line > token.line or following.kind == "comment"
        if token.kind == "op":
            for new in _MEANT.get(token.text, ""):
                yield Change(token.start, token.end, new), _LIKELY
        if is_last and token.kind != "comment" and (token.kind != "name" or len(token.text) == 1):
            yield Change(token.end - 1, token.end, ""), _LESS_LIKELY


def _anywhere(text: str, tokens: list[Token]) -> Iterator[tuple[Change, int]]:
    """One symbol dropped or put in. Only for a statement that Python cannot read."""
    code = [token for token in tokens if token.kind != "comment"]
    depth = 0
    for token, following in zip(code, [*code[1:], None], strict=True):
        depth += lexer.depth([token])
        is_doubled = following is not None and following.text == token.text
        if token.kind == "op" or is_doubled:
            # Right code has `))` too, so any other closing bracket is as likely to be the stray.
            is_likely = is_doubled or token.text in lexer.CLOSING
            yield Change(token.start, token.end, ""), _LIKELY if is_likely else _LESS_LIKELY
        # Outside brackets, a comma would make a tuple of any two things.
        lists = depth > 0 or code[0].text in ("for", "from", "import") or " = " in text
        for new in "()[]{}.:=\"'" + "," * lists:
            yield (
                Change(token.end, token.end, new),
                _LIKELY if new == ":" and not following else _LESS_LIKELY,
            )
        for new in "([{\"'":
            yield Change(token.start, token.start, new), _LESS_LIKELY
        if following and following.line > token.last_line:
            yield Change(token.end, token.end, " \\"), _LIKELY
        if token.kind == "string":
            yield from _within_string(token)
    yield Change(len(text), len(text), " *"), _LESS_LIKELY


def _within_string(token: Token) -> Iterator[tuple[Change, int]]:
    """A quote that is lost or of the other kind, so that the string swallows code."""
    quote = token.text.lstrip("fFrR")[0]
    for found in re.finditer(r"""["']|(?<! )(?= *[,)\]}:+*%]| +(?:and|or|if|in)\b)""", token.text):
        start, end = token.start + found.start(), token.start + found.end()
        if found.start() > token.text.index(quote):
            yield Change(start, end, quote), _LIKELY


def _in_words(old: str, new: str) -> str:
    if old.strip() and new.strip():
        return f"`{old}` should be `{new}`"
    if old:
        return f"`{old}` does not belong" if old.strip() else "there is a space too many"
    return f"`{new.strip()}` is missing" if new.strip() else "a space is missing"
