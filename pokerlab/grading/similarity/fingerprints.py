"""A submission reduced to what its author was free to choose, without names, comments or layout.

A feature is a digest of one statement's structure, or of the cards in one test. Its weight is
larger the less likely two students are to write it by chance. public.json holds features made by
this code, so they must not change.
"""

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
from pokerlab.checker.probe.trees import is_a_docstring
from pokerlab.checker.reading.source import parsed
from pokerlab.grading.common.hashing import digest
from pokerlab.grading.roster.headers import header_of

Fingerprint = dict[str, dict[str, int]]  # For each module, the weight of each feature.
Cards = list[tuple[int, str]]

_TEST_MODULES = ("test2a", "test2b", "test3")
_SUPPLIED_MODULES = ("deck", "constants", LAUNCHER.removesuffix(".py"))
_UNMEASURED_MODULES = ("card", *_SUPPLIED_MODULES)  # card.py leaves almost no choice.
_FEATURE_LENGTH = 10  # Characters of a digest.

# The handout or Python chose these attribute names, so a copy cannot rename them.
_FIXED_NAMES = {
    *("rank", "suit", "_cards", "hand_type", "classify", "shuffle", "deal"),
    *("append", "copy", "count", "extend", "get", "items", "join", "sort", "split", "values"),
}
# Fields of the syntax tree: those that hold nested statements, and those that change no behaviour.
_BLOCK_FIELDS = ("body", "orelse", "handlers", "finalbody", "cases")
_IGNORED_FIELDS = ("annotation", "returns", "type_comment", "ctx", "kind", "type_params", "simple")
_MIN_STATEMENT_NODES = 4  # This leaves out statements such as x = 0 and __author__ = "...".
_MAX_STATEMENT_WEIGHT = 20  # Even a long statement is a single choice.

_HAND_SIZE = 5
_HAND_WEIGHT = 20
_TWO_CARDS_WEIGHT = 5
_CARD = re.compile(r"\b(10|[2-9TJQKA])([CDHS])\b", re.IGNORECASE)
_RANKS = {"T": 10, "J": 11, "Q": 12, "K": 13, "A": 14}
_MAX_RANK = 99  # Python refuses to turn a huge number into text, which a digest needs.
_EXAMPLE_CARDS = {(2, "S"), (9, "C"), (9, "S")}  # The handout and the starter use these.


def fingerprint(texts: Mapping[str, str]) -> Fingerprint:
    """Take the text of each module. A student's extra modules count as part of pokerhand."""
    found: Fingerprint = defaultdict(dict)
    for module, text in texts.items():
        if module not in _UNMEASURED_MODULES:
            counts_as = module if module in _TEST_MODULES else "pokerhand"
            with contextlib.suppress(RecursionError):
                found[counts_as] |= dict(_features(module, text))
    return dict(found)


def added_lines(texts: Mapping[str, str]) -> set[str]:
    """Return a digest of each line below the headers that is not blank and not in the starter."""
    found = set()
    for module, text in texts.items():
        if module not in _SUPPLIED_MODULES:
            found |= _lines(text) - _lines(header_of(text))
    for module in WRITTEN:
        found -= _lines(starter_text(f"{module}.py"))
    return {_short_digest(line) for line in found}


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n") if line.strip()}


def _short_digest(value: object) -> str:
    return digest(value)[:_FEATURE_LENGTH]


def _features(module: str, text: str) -> Iterator[tuple[str, int]]:
    """Yield each feature of a file, with its weight."""
    trees = _parse(text)
    has_test_cards = "test" in module.lower() and module != "test3"
    # In a test the numbers are ranks, which are measured as cards instead.
    yield from _statement_features(trees, keep_numbers=not has_test_cards)
    if has_test_cards:
        for statement in (statement for tree in trees for statement in tree.body):
            tests = statement.body if isinstance(statement, ast.ClassDef) else [statement]
            for test in tests:
                yield from _card_features(module, list(_cards_in_code(test)))


def _parse(text: str) -> list[ast.Module]:
    """Parse the file. If it has a syntax error, parse each line that is valid by itself."""
    whole = parsed(text)
    if isinstance(whole, ast.Module):
        return [whole]
    trees = (parsed(_as_statement(line)) for line in text.split("\n"))
    return [tree for tree in trees if isinstance(tree, ast.Module)]


def _as_statement(line: str) -> str:
    """Turn a line such as `elif x:  # why` into `if x: pass`."""
    code = line.split("#")[0].strip()
    code = re.sub(r"^elif\b", "if", code)
    return re.sub(":$", ": pass", code)


# Statements.


def _statement_features(trees: list[ast.Module], keep_numbers: bool) -> Iterator[tuple[str, int]]:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    variables = _variables(nodes)
    for node in filter(_is_measured, nodes):
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.Assign([node.target], node.value)
        structure = list(_structure(node, variables, keep_numbers))
        if len(structure) >= _MIN_STATEMENT_NODES:
            yield _short_digest(structure), min(len(structure), _MAX_STATEMENT_WEIGHT)


def _variables(nodes: list[ast.AST]) -> set[str]:
    assigned = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return assigned | parameters


def _is_measured(node: ast.AST) -> bool:
    skipped = (ast.Import, ast.ImportFrom, ast.ClassDef, ast.FunctionDef, ast.Pass)
    return isinstance(node, ast.stmt) and not isinstance(node, skipped) and not is_a_docstring(node)


def _structure(node: ast.AST, variables: set[str], keep_numbers: bool) -> Iterator[object]:
    """Yield a label for each node of a statement, leaving out the statements nested in it."""
    yield _label(node, variables, keep_numbers)
    if isinstance(node, ast.Subscript):
        keep_numbers = False  # The handout's table says which positions in the hand to compare.
    if not isinstance(node, ast.JoinedStr):
        for child in _children(node):
            yield from _structure(child, variables, keep_numbers)


def _label(node: ast.AST, variables: set[str], keep_numbers: bool) -> object:
    """Describe one node, without any name or text that the student could freely change."""
    if isinstance(node, ast.Name):
        is_builtin = hasattr(builtins, node.id) and node.id not in variables
        return node.id if is_builtin else "_"
    if isinstance(node, ast.Constant):
        return node.value if keep_numbers and type(node.value) in (int, bool) else ""
    if isinstance(node, ast.JoinedStr):
        return "f"
    attribute = getattr(node, "attr", "")
    is_fixed = attribute in _FIXED_NAMES or re.match("assert[A-Z]", attribute)
    return attribute if is_fixed else type(node).__name__


def _children(node: ast.AST) -> Iterator[ast.AST]:
    for field, value in ast.iter_fields(node):
        is_block = field in _BLOCK_FIELDS and isinstance(value, list)
        if field not in _IGNORED_FIELDS and not is_block:
            values = value if isinstance(value, list) else [value]
            yield from (child for child in values if isinstance(child, ast.AST))


# The cards in tests.


def _card_features(module: str, cards: Cards) -> Iterator[tuple[str, int]]:
    """The cards in a test are the student's choice, unless the handout suggests them."""
    if module == "test2a":
        for pair in pairwise(cards):
            if not set(pair) <= _EXAMPLE_CARDS:
                yield _short_digest(pair), _TWO_CARDS_WEIGHT
    else:
        for end in range(_HAND_SIZE, len(cards) + 1, _HAND_SIZE):
            hand = sorted(cards[end - _HAND_SIZE : end])
            if hand not in _example_hands():
                yield _short_digest(hand), _HAND_WEIGHT


def _cards_in_code(node: ast.AST) -> Iterator[tuple[int, str]]:
    """Find the cards that are written as "9C", Card(9, "C") or (9, "Clubs"), in order."""
    if is_a_docstring(node):
        return
    match node:
        case ast.Constant(str(text)):
            yield from _cards_in_text(text)
        case (
            ast.Call(args=[ast.Constant(int(rank)), ast.Constant(str(suit))])
            | ast.Tuple([ast.Constant(int(rank)), ast.Constant(str(suit))])
            | ast.List([ast.Constant(int(rank)), ast.Constant(str(suit))])
        ):
            yield min(rank, _MAX_RANK), suit[:1].upper()
    for child in ast.iter_child_nodes(node):
        yield from _cards_in_code(child)


def _cards_in_text(text: str) -> Cards:
    return [(_RANKS.get(rank) or int(rank), suit) for rank, suit in _CARD.findall(text.upper())]


@functools.cache
def _example_hands() -> list[Cards]:
    code_spans = re.findall(r"`([^`\n]+)`", starter_text(HANDOUT))
    return [sorted(_cards_in_text(code)) for code in code_spans]
