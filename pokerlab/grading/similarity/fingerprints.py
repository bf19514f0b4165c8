"""A submission reduced to what its author was free to choose, without names, comments or layout."""

import ast
import builtins
import contextlib
import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.assignment.starter import HANDOUT, LAUNCHER, starter_text
from pokerlab.checker.source import parsed
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.roster.headers import header_of

# For each kind of file, the shapes of its statements and its hands, each with its weight.
Fingerprint = dict[str, dict[str, int]]

_TESTS = ("test2a", "test2b", "test3")
_SUPPLIED = ("deck", "constants", LAUNCHER.removesuffix(".py"))
_NOT_FREE = ("card", *_SUPPLIED)  # card.py leaves almost no choice.
_FIXED_NAMES = {
    *("rank", "suit", "_cards", "hand_type", "classify", "shuffle", "deal"),
    *("append", "copy", "count", "extend", "get", "items", "join", "sort", "split", "values"),
}
_HEAVIEST = 20  # The most that a statement weighs, since even a long one is a single choice.
_HAND, _PAIR = 20, 5
_CARD = re.compile(r"\b(10|[2-9TJQKA])([CDHS])\b", re.IGNORECASE)
_RANKS = {"T": 10, "J": 11, "Q": 12, "K": 13, "A": 14}
_NAMED_CARDS = {(2, "S"), (9, "C"), (9, "S")}  # In the handout and the starter.
_BODIES = ("body", "orelse", "handlers", "finalbody", "cases")
_NOT_CHOICES = ("annotation", "returns", "type_comment", "ctx", "kind", "type_params", "simple")

Cards = list[tuple[int, str]]


def fingerprint(texts: Mapping[str, str]) -> Fingerprint:
    """Take the text of each module. A file with a name of its own counts with pokerhand.py."""
    found: Fingerprint = defaultdict(dict)
    for module, text in texts.items():
        if module not in _NOT_FREE:
            with contextlib.suppress(RecursionError):
                found[module if module in _TESTS else "pokerhand"] |= dict(_choices(module, text))
    return dict(found)


def added_lines(texts: Mapping[str, str]) -> set[str]:
    """Return a digest of each line below the headers that is not blank and not in the starter."""
    found = set()
    for module, text in texts.items():
        if module not in _SUPPLIED:
            found |= _lines(text) - _lines(header_of(text))
    for module in WRITTEN:
        found -= _lines(starter_text(f"{module}.py"))
    return {_feature(line) for line in found}


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if line.strip()}


def _choices(module: str, text: str) -> Iterator[tuple[str, int]]:
    """Yield each feature of a file, with its weight."""
    trees = _trees(text)
    has_cards = "test" in module.lower() and module != "test3"
    yield from _statements(trees, numbers=not has_cards)
    if has_cards:
        for top in (top for tree in trees for top in tree.body):
            for test in top.body if isinstance(top, ast.ClassDef) else [top]:
                yield from _cards_chosen(module, list(_cards(test)))


def _statements(trees: list[ast.Module], numbers: bool) -> Iterator[tuple[str, int]]:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    for node in filter(_is_a_choice, nodes):
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.Assign([node.target], node.value)
        shape = list(_shape(node, bound, numbers))
        if len(shape) > 3:  # More than x = 0, or __author__ = "...".
            yield _feature(shape), min(len(shape), _HEAVIEST)


def _is_a_choice(node: ast.AST) -> bool:
    skipped = (ast.Import, ast.ImportFrom, ast.ClassDef, ast.FunctionDef, ast.Pass)
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return isinstance(node, ast.stmt) and not isinstance(node, skipped) and not is_docstring


def _cards_chosen(module: str, cards: Cards) -> Iterator[tuple[str, int]]:
    """The cards in a test are the student's choice, unless the handout suggests them."""
    if module == "test2a":
        pairs = (pair for pair in pairwise(cards) if not set(pair) <= _NAMED_CARDS)
        yield from ((_feature(pair), _PAIR) for pair in pairs)
    else:
        hands = (sorted(cards[n : n + 5]) for n in range(0, len(cards) - 4, 5))
        yield from ((_feature(hand), _HAND) for hand in hands if hand not in _suggested())


def _feature(value: object) -> str:
    return digest(value)[:10]


def _trees(text: str) -> list[ast.Module]:
    """Parse the file or, if it has a syntax error, whichever lines can stand alone."""

    def trees(code: str) -> list[ast.Module]:
        tree = parsed(code)
        return [tree] if isinstance(tree, ast.Module) else []

    lines = (re.sub(r"^el(?=if\b)", "", line.split("#")[0].strip()) for line in text.split("\n"))
    return trees(text) or [t for line in lines for t in trees(re.sub(":$", ": pass", line))]


def _shape(node: ast.AST, bound: set[str], numbers: bool) -> Iterator[object]:
    """Spell out a statement, without the statements that are under it."""
    if isinstance(node, ast.Name):
        yield node.id if hasattr(builtins, node.id) and node.id not in bound else "_"
    elif isinstance(node, ast.Constant):
        yield node.value if numbers and type(node.value) in (int, bool) else ""
    elif isinstance(node, ast.JoinedStr):
        yield "f"
    else:
        attribute = getattr(node, "attr", "")
        fixed = attribute in _FIXED_NAMES or re.match("assert[A-Z]", attribute)
        yield attribute if fixed else type(node).__name__
        # Which neighbours to compare is in the handout's table.
        numbers = numbers and not isinstance(node, ast.Subscript)
        for name, value in ast.iter_fields(node):
            if name not in _NOT_CHOICES and not (name in _BODIES and isinstance(value, list)):
                for child in value if isinstance(value, list) else [value]:
                    if isinstance(child, ast.AST):
                        yield from _shape(child, bound, numbers)


def _in_text(text: str) -> Cards:
    return [(_RANKS.get(r) or int(r), suit) for r, suit in _CARD.findall(text.upper())]


def _cards(node: ast.AST) -> Iterator[tuple[int, str]]:
    """Find the cards that are written as "9C", Card(9, "C") or (9, "Clubs"), in order."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from _in_text(node.value)
    pair = node.args if isinstance(node, ast.Call) else getattr(node, "elts", [])
    values = [part.value for part in pair if isinstance(part, ast.Constant)]
    if len(pair) == len(values) == 2 and isinstance(values[0], int) and isinstance(values[1], str):
        yield min(values[0], 99), values[1][:1].upper()
    for child in ast.iter_child_nodes(node):
        yield from _cards(child)


@functools.cache
def _suggested() -> list[Cards]:
    return [sorted(_in_text(code)) for code in re.findall(r"`([^`\n]+)`", starter_text(HANDOUT))]
