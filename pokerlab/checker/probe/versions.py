"""Names that only some supported Pythons have. A score must not depend on which one checks."""

import enum
import importlib
import itertools
from collections.abc import Iterable, Iterator
from typing import Any


class _StrEnum(str, enum.Enum):
    __str__ = str.__str__

    @staticmethod
    def _generate_next_value_(name: str, *_: object, **__: object) -> str:
        return name.lower()


def _batched(items: Iterable[Any], n: int) -> Iterator[tuple[Any, ...]]:
    stream = iter(items)
    return iter(lambda: tuple(itertools.islice(stream, n)), ())


def _make_suite(group: Any) -> Any:
    return importlib.import_module("unittest").defaultTestLoader.loadTestsFromTestCase(group)


def supply_missing_names(texts: Iterable[str]) -> Iterator[str]:
    """Supply those that the files mention and this Python lacks, and yield each one's name."""
    text = "".join(texts)
    supplied = {
        "enum.StrEnum": _StrEnum,
        "typing.Self": Any,
        "typing.override": lambda method: method,
        "itertools.batched": _batched,
        "unittest.makeSuite": _make_suite,
    }
    for path, value in supplied.items():
        module, name = path.split(".")
        if name in text and not hasattr(importlib.import_module(module), name):
            setattr(importlib.import_module(module), name, value)
            yield name
    for old, new in {"Equals": "Equal", "NotEquals": "NotEqual", "_": "True"}.items():
        if f"assert{old}(" in text:
            case = importlib.import_module("unittest").TestCase
            if not hasattr(case, f"assert{old}"):
                setattr(case, f"assert{old}", getattr(case, f"assert{new}"))
                yield f"assert{old}"
