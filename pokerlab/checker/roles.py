"""Recognising one of the seven files by what is in it, when it has a name of the student's own."""

import re
import sys
from collections.abc import Callable, Iterable

from pokerlab.checker.source import Source, Sources

_HAND = r"poker_?hand|\.classify|\bHand\("
_TESTS = r"^\s*def test|TestCase"


def _has(text: str, *patterns: str) -> bool:
    return all(re.search(pattern, text, re.IGNORECASE | re.MULTILINE) for pattern in patterns)


_SIGNS: dict[str, Callable[[str], bool]] = {
    "test2b": lambda text: _has(text, _TESTS, _HAND),
    "test2a": lambda text: _has(text, _TESTS, "card") and not _has(text, _HAND + r"|Deck\("),
    "pokerhand": lambda text: _has(text, r"^class +(?!test)\w*(hand|poker)"),
    "deck": lambda text: _has(text, r"^class +(?!test)\w*deck"),
    "card": lambda text: _has(text, r"^class +(?!test)\w*card(?!\w*(test|deck))"),
    "constants": lambda text: (
        _has(text, r"^\s*full_?house *(:.*)?=(?!=)") and not _has(text, r"Deck\(")
    ),
    "test3": lambda text: _has(text, r"deck\(", r"\b(2|10)[_,]?000\b", r"^\s*(for|while) "),
}


def assign(sources: Sources) -> dict[str, Source]:
    """Give each missing module the helper that does its job, as the program's imports show."""
    cast = dict(sources)

    for role, is_it in _SIGNS.items():
        helpers = [module for module in cast if module not in _SIGNS and is_it(cast[module].text)]
        if not helpers:
            continue
        best = max(helpers, key=lambda module: (_imports(sources, cast[module]), module))
        # A file of the right name that nothing imports, such as the starter's, gives way too.
        if role not in cast or (
            _imports(sources, cast[best]) and not _imports(sources, cast[role])
        ):
            cast[role] = cast.pop(best)
    return cast


def needed(sources: Sources, modules: Iterable[str]) -> list[Source]:
    """List these modules, and every helper that they import or that pytest would."""
    found = [sources[module] for module in (*modules, "conftest") if module in sources]
    for source in found:
        helpers = (sources[m] for m in sources.keys() - sys.stdlib_module_names)
        found += [h for h in helpers if h not in found and _imports({"": source}, h)]
    return found


def _imports(sources: Sources, source: Source) -> int:
    """Count the files that import this one."""
    stem = re.escape(source.name.partition(".")[0])
    pattern = re.compile(rf"(?m)^\s*(from [\w.]*\b{stem} |(from \S+ )?import .*\b{stem}\b)")
    return sum(bool(pattern.search(other.text)) for other in sources.values() if other != source)
