"""The names that a program defines and uses, and Python's own."""

import ast
import builtins
import functools
import keyword
import math
import random
import sys
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from pokerlab.assignment.vocabulary import TYPES
from pokerlab.checker.probe.trees import bound_by, name_of

_STANDARD_NAMES = """TestCase setUp setUpClass tearDown subTest main
assertEqual assertEquals assertTrue
assertFalse assertNotEqual assertLess assertGreater assertIs assertIn assertRaises mark parametrize
fixture raises param Counter most_common defaultdict total_ordering dataclass Enum IntEnum auto name
value ArgumentParser add_argument parse_args error key reverse sep end start default type help
description verbosity msg __name__ __doc__ __class__ __len__ __bool__ __iter__ __getitem__"""
_HANDOUT_WORDS = (
    "Card Deck PokerHand rank suit _cards shuffle deal classify hand_type the_array self"
)

BUILTINS = frozenset([*dir(builtins), "exit", "quit", "__file__"])
ATTRIBUTES = frozenset(
    [
        *_STANDARD_NAMES.split(),
        *dir(object),
        *(n for owner in (list, str, dict, set, random, math) for n in dir(owner) if n[0] != "_"),
    ]
)
MODULES = frozenset([*sys.stdlib_module_names, "pytest"])
HANDOUT_NAMES = frozenset([*_HANDOUT_WORDS.split(), *TYPES, "TWO_PAIRS"])
_CLOSE = 0.7  # How alike two names must be, from 0 to 1. It allows one wrong letter in four.


class Names:
    """Scopes within a file are ignored. That is safe, because every edit is tested by a run."""

    def __init__(self, nodes: Mapping[str, Iterable[ast.AST]]) -> None:
        """`nodes` has the syntax nodes of each module."""
        self.modules = set(nodes)
        self.variables: dict[str, set[str]] = {module: set() for module in nodes}
        self.functions: set[str] = set()  # Methods too, but not properties.
        self.classes: set[str] = set()
        self.fields: set[str] = set()  # Attributes that are given a value.
        self._stars: dict[str, set[str]] = {module: set() for module in nodes}
        for module, found in nodes.items():
            for node in found:
                self._add(module, node)

    def _add(self, module: str, node: ast.AST) -> None:
        self.variables[module].update(bound_by(node))
        match node:
            case ast.FunctionDef(name, decorator_list=decorators):
                is_property = any(
                    "property" in name_of(d) or name_of(d) == "setter" for d in decorators
                )
                (self.fields if is_property else self.functions).add(name)
            case ast.ClassDef(name, body=body):
                self.classes.add(name)
                simple = (s for s in body if isinstance(s, ast.Assign | ast.AnnAssign))
                self.fields.update(
                    n for s in simple for part in ast.walk(s) for n in bound_by(part)
                )
            case ast.Attribute(attr=name, ctx=ast.Store()):
                self.fields.add(name)
            case ast.ImportFrom(str(other), [ast.alias("*")]):
                self._stars[module].add(other.rpartition(".")[2])

    def visible(self, module: str) -> set[str]:
        """Return the names that a module defines or imports, and the built-in ones."""
        reached = [module]
        for current in reached:
            reached += sorted(self._stars[current] & self.modules - set(reached))
        return set(BUILTINS).union(*(self.variables[other] for other in reached))

    @functools.cached_property
    def attributes(self) -> set[str]:
        """The names that may follow a dot, including a module's constants and classes."""
        constants = (n for names in self.variables.values() for n in names if n.isupper())
        return {*ATTRIBUTES, *self.functions, *self.classes, *self.fields, *constants}

    def is_known(self, word: str) -> bool:
        """Say whether a name is defined anywhere in the program, or in Python."""
        places = (BUILTINS, ATTRIBUTES, self.modules, self.fields, *self.variables.values())
        return keyword.iskeyword(word) or any(word in place for place in places)


def close_matches(typed: str, names: Iterable[str]) -> list[str]:
    """List the names that a word may be a misspelling of, the closest first.

    >>> close_matches("clasify", ["classify", "class_of"]), close_matches("Self", ["self"])
    (['classify'], ['self'])
    """
    others = sorted(set(names) - {typed})
    other_case = [name for name in others if name.lower() == typed.lower()]
    close = get_close_matches(typed, others, cutoff=_CLOSE)
    # difflib thinks little of two letters that are swapped, though it is a common slip.
    return other_case or sorted(close, key=lambda name: sorted(name) != sorted(typed))


def is_near(typed: str, meant: str) -> bool:
    return bool(close_matches(typed, [meant]))
