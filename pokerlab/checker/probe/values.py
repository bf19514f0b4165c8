"""A student's values, written for a report. None of their code is run for it, not even __repr__."""

import ast
import re
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from enum import Enum
from itertools import islice
from types import FrameType, FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any

from pokerlab.assignment.vocabulary import LETTERS, spell

# A memory address differs on each run. unittest may leave only its end, as in `[144 chars]d0>`.
_ADDRESS = re.compile(r" at 0x[0-9A-Fa-f]+|(?<= chars\])[0-9A-Fa-f]+(?=>)")
_MOST_VALUES, _MOST_ITEMS, _MOST_NAMES = 3, 5, 12
_LONGEST = 60  # Characters of one value.
_LONGEST_PATH = 500
SHORT_PATHS: dict[str, str] = {}  # Each of the probe's own folders, and what to call it.
_DEEPEST = 2  # Lists within lists.
_LARGEST = 10**9  # A larger number may be an address, or the time.
_FIELD = re.compile(r"(?:_\w*__|_*|(?:card|my|the)_)(rank|suit)")
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}
# These are written as the plain list or dict that has the same items.
_PLAIN_FORMS: dict[type, type] = {Counter: dict, defaultdict: dict, OrderedDict: dict, deque: list}
_PLAIN_FORMS |= dict.fromkeys(map(type, [{0: 0}.keys(), {0: 0}.values(), {0: 0}.items()]), list)
_NOUNS = {int: "number", float: "number", str: "string", FunctionType: "function"}
_SIMPLE = (type(None), bool, int, float, str)
_MISSING = object()


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def repeatable(text: str) -> str:
    """Take out what differs from run to run: memory addresses, and the scratch folder's path."""
    for path, short in SHORT_PATHS.items():
        text = text.replace(repr(path)[1:-1], short).replace(path, short)
    return _ADDRESS.sub("", text)


def shown(value: Any, most_items: int = _MOST_ITEMS, depth: int = 0) -> str:
    """Write a value as Python would, but a card as the handout does.

    >>> shown(-1), shown("False"), shown([[None], 2, 3, 4, 5, 6]), shown(object())
    ('-1', "'False'", '[[None], 2, 3, 4, 5, ...]', '<object>')
    >>> shown((1,)), shown(set()), shown(id(shown))
    ('(1,)', 'set()', '<int>')
    """
    value = _PLAIN_FORMS[type(value)](value) if type(value) in _PLAIN_FORMS else value
    kind = type(value)
    if kind is str:
        return repr(clipped(repeatable(value[:_LONGEST_PATH]), _LONGEST))
    if kind in (type(None), bool, range) or (kind in (int, float) and abs(value) < _LARGEST):
        return clipped(repr(value), _LONGEST)
    if issubclass(kind, Enum) and type(name := _stored(value).get("_name_")) is str:
        return clipped(f"{kind.__name__}.{name}", _LONGEST)
    if kind not in _BRACKETS:
        return _card(value) or f"<{clipped(kind.__name__, _LONGEST)}>"
    return _collection(value, most_items, depth) if value else repr(value)


def truth(value: object) -> bool | None:
    """Give None for an object whose truth only its own code could tell."""
    is_built_in = type(value) in (*_BRACKETS, *_PLAIN_FORMS, *_SIMPLE, range)
    decides = any({"__bool__", "__len__"} & vars(kind).keys() for kind in type(value).__mro__)
    return bool(value) if is_built_in or not decides else None


def contents(value: Any) -> list[object] | None:
    """List what a card, or a collection that can be changed, holds. Give None for anything else."""
    if type(value) in (dict, Counter, defaultdict, OrderedDict):
        return [*value, *value.values()]
    if type(value) in (list, set, deque):
        return list(value)
    return list(_stored(value).values()) if type(value) not in _SIMPLE and _card(value) else None


def _collection(value: Any, most_items: int, depth: int) -> str:
    kind = type(value)
    # The order of a set may depend on addresses, so all of a small one is written and sorted.
    count = len(LETTERS) if kind in (set, frozenset) else most_items
    items = list(islice(value, count if depth < _DEEPEST else 0))
    words = [shown(item, most_items, depth + 1) for item in items]
    if kind is dict:
        pairs = zip(words, value.values(), strict=False)
        words = [f"{key}: {shown(item, most_items, depth + 1)}" for key, item in pairs]
    words = (sorted(words) if kind in (set, frozenset) else words)[:most_items]
    opening, closing = _BRACKETS[kind][0], _BRACKETS[kind][1]
    rest = ["..."] if len(value) > len(words) else []
    comma = "," if kind is tuple and len(value) == 1 else ""
    return clipped(f"{opening}{', '.join(words + rest)}{comma}{closing}", _LONGEST)


def _stored(owner: Any) -> dict[str, Any]:
    """Read an object's stored attributes, without running a property or __getattr__."""
    found = {}
    for kind in type(owner).__mro__:
        for name, member in vars(kind).items():
            try:
                if name == "__dict__" and type(member) is GetSetDescriptorType:
                    found.update(member.__get__(owner))
                elif name == "_fields" and issubclass(type(owner), tuple):
                    found.update(zip(member, tuple.__iter__(owner), strict=False))
                elif type(member) is MemberDescriptorType and not name.endswith("__"):
                    found[name] = member.__get__(owner)
            except (AttributeError, TypeError):
                continue
    return {name: value for name, value in found.items() if type(name) is str}


def _card(value: object) -> str:
    """Write a card as the handout does. Return "" for any other value."""
    stored = _stored(value)
    fields = {field[1]: stored[name] for name in stored if (field := _FIELD.fullmatch(name))}
    card = fields.get("rank"), fields.get("suit")
    if not {type(part) for part in card} <= {int, str}:
        return ""
    return spell([card]) if card in LETTERS else f"Card({shown(card[0])}, {shown(card[1])})"


def described(value: Any) -> str:
    """Describe a value, in words that can follow the name of its variable.

    >>> described([0] * 9), described([[1, 2]]), described(4)
    ('holds 9 numbers: [0, 0, 0, 0, 0, ...]', 'holds 1 list: [[1, 2]]', 'is 4')
    """
    if type(value) not in _BRACKETS or not value:
        return f"is {'the card ' if _card(value) else ''}{shown(value)}"
    items = islice(value, 2 * len(LETTERS))
    nouns = {"card" if _card(i) else _NOUNS.get(type(i), type(i).__name__) for i in items}
    noun = nouns.pop() if len(nouns) == 1 and type(value) is not dict else "item"
    return f"holds {len(value):,} {noun}{'s' if len(value) > 1 else ''}: {shown(value)}"


def at_failure(error: BaseException, frame: FrameType, line: int, tree: ast.AST) -> list[str]:
    """Describe the values on a failing line. For an undefined constant, list those that exist."""
    if isinstance(error, NameError):
        constants = [name for name in frame.f_globals if name.isupper()]
        is_a_constant = (error.name or "").isupper() and len(error.name or "") > 1
        return _listed("The constants here are", constants if is_a_constant else [])
    found = [f"`{name}` {described(value)}" for name, value in on_line(frame, line, tree).items()]
    sentences = ["; ".join(found) + "."] if found else []
    return sentences + attributes_of_owner(error)


def on_line(frame: FrameType, line: int, tree: ast.AST) -> dict[str, object]:
    """Give the first few variables that a line reads, if they hold data and are not constants."""
    found = {}
    for path in _paths_on(line, tree, frame):
        name, value = _look_up(path, frame)
        if (type(value) in (*_BRACKETS, *_SIMPLE) or _card(value)) and not name.isupper():
            found[name] = value
    return dict(islice(found.items(), _MOST_VALUES))


def attributes_of_owner(error: BaseException) -> list[str]:
    """If an object lacked an attribute, list the ones that it has."""
    if not isinstance(error, AttributeError) or error.obj is None or _card(error.obj):
        return []
    kind = type(error.obj)
    is_a_test = any(parent.__name__ == "TestCase" for parent in kind.__mro__)
    if is_a_test or issubclass(kind, type | ModuleType):  # They have too many of Python's own.
        return []
    return _listed(f"This {kind.__name__} has these attributes", list(_stored(error.obj)))


def _listed(opening: str, names: list[str]) -> list[str]:
    rest = ", ..." if len(names) > _MOST_NAMES else ""
    return [f"{opening}: {', '.join(names[:_MOST_NAMES])}{rest}."] if names else []


def _paths_on(line: int, tree: ast.AST, frame: FrameType) -> Iterator[list[str]]:
    """Yield each name that a line reads, with the attributes that follow it."""
    nodes = [n for n in ast.walk(tree) if isinstance(n, ast.expr) and n.lineno == line]
    attributes = {node.value: node for node in nodes if isinstance(node, ast.Attribute)}
    gone = _lost_variables(nodes, frame)
    names = [node for node in nodes if isinstance(node, ast.Name) and node.id not in gone]
    updated = {node.target for node in ast.walk(tree) if isinstance(node, ast.AugAssign)}
    for name in sorted(names, key=lambda node: node.col_offset):
        node: ast.Name | ast.Attribute = name
        path = [name.id]
        while node in attributes:
            node = attributes[node]
            path.append(node.attr)
        if isinstance(node.ctx, ast.Load) or node in updated:
            yield path


def _lost_variables(nodes: list[ast.expr], frame: FrameType) -> set[str]:
    """A comprehension's variables are gone once it has failed, unless it had its own frame."""
    if frame.f_code.co_name.startswith("<") and frame.f_code.co_name != "<module>":
        return set()
    loops = [loop for node in nodes for loop in getattr(node, "generators", ())]
    return {n.id for loop in loops for n in ast.walk(loop.target) if isinstance(n, ast.Name)}


def _look_up(path: list[str], frame: FrameType) -> tuple[str, Any]:
    """Follow a path such as `self._cards.sort` for as long as it leads to stored values."""
    is_local = path[0] in (*frame.f_code.co_varnames, *frame.f_locals)
    value = (frame.f_locals if is_local else frame.f_globals).get(path[0], _MISSING)
    length = 1
    for name in path[1:]:
        stored = _stored(value)
        # Within a class, Python puts the class's name before one that starts with two underscores.
        keys = [key for key in stored if key == name or (name[:2] == "__" and key.endswith(name))]
        if len(keys) != 1:
            break
        value, length = stored[keys[0]], length + 1
    return ".".join(path[:length]), value
