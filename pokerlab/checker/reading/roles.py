"""Matching files to the handout's seven modules, when the student has named them differently."""

import re
import sys
from collections.abc import Iterable

from pokerlab.checker.probe.protocol import TESTS
from pokerlab.checker.reading.source import Source, Sources

_HAND = r"poker_?hand|\. classify|\bHand \("
_TEST = r"^ ?def test|TestCase"
_DECK = r"Deck \("
# For each module of the handout: patterns that its Source.code must match, and must not match.
_ROLE_PATTERNS = {
    "test2b": ([_TEST, _HAND], []),
    "test2a": ([_TEST, "card"], [_HAND, _DECK]),
    "pokerhand": ([r"^class (?!test)\w*(hand|poker)"], []),
    "deck": ([r"^class (?!test)\w*deck"], []),
    "card": ([r"^class (?!test)\w*card(?!\w*(test|deck))"], []),
    "constants": ([r"^ ?full_?house (: .* )?= "], [r"= Deck \("]),
    "test3": ([_DECK, r"\b(2|10)(_| , )?000\b", r"^ ?(for|while) "], []),
}


def fits_role(role: str, source: Source) -> bool:
    def has(pattern: str) -> bool:
        return bool(re.search(pattern, source.code, re.IGNORECASE | re.MULTILINE))

    present, absent = _ROLE_PATTERNS[role]
    return all(map(has, present)) and not any(map(has, absent))


def assign(sources: Sources) -> dict[str, Source]:
    """For each missing module, use the other file that does its job and is imported most."""

    def importers(source: Source) -> list[Source]:
        return [other for other in sources.values() if other != source and _imports(other, source)]

    assigned = dict(sources)
    for role in _ROLE_PATTERNS:
        helpers = [
            module
            for module in assigned
            if module not in _ROLE_PATTERNS and fits_role(role, assigned[module])
        ]
        if not helpers:
            continue
        best = max(helpers, key=lambda module: (len(importers(assigned[module])), module))
        # A file with the right name is replaced too if nothing imports it, like an unused starter.
        users = importers(assigned[best])
        if role not in assigned or (
            users and assigned[role] not in users and not importers(assigned[role])
        ):
            assigned[role] = assigned.pop(best)
    return assigned


def module_for_role(role: str, sources: Sources) -> str:
    """Name the module that defines a class, or the constants, even if it is not the usual one."""
    if role in sources and re.search(r"(?m)^(class |\w+ =)", sources[role].code):
        return role
    not_tests = (module for module in sources if module not in TESTS)
    return next((module for module in not_tests if fits_role(role, sources[module])), role)


def needed(sources: Sources, modules: Iterable[str]) -> list[str]:
    """List these modules, and every helper that they import or that pytest would."""
    found = [module for module in (*modules, "conftest") if module in sources]
    helpers = sorted(sources.keys() - sys.stdlib_module_names)
    for module in found:
        found += [h for h in helpers if h not in found and _imports(sources[module], sources[h])]
    return found


def packages(sources: Sources) -> list[str]:
    """Find `src` and `src.poker` in "from src.poker.card import Card", as an IDE writes it."""
    modules = {*sources, *map(stem_of, sources.values())}
    found = set()
    for whole, names in (one for source in sources.values() for one in source.imports if one.path):
        path, name = whole, "".join(names[:1])
        if path[-1] in modules and (len(path) > 1 or name not in modules):
            path = path[:-1]
        elif name not in modules or path[-1].lower() == name.lower():
            continue
        if path and path[0] not in sys.stdlib_module_names and path[0] not in modules:
            found |= {".".join(path[: n + 1]) for n in range(len(path))}
    return sorted(found)


def stem_of(source: Source) -> str:
    return source.name.partition(".")[0]


def _imports(importer: Source, source: Source) -> bool:
    return stem_of(source) in importer.imported_words
