"""Tests written for pytest. `import pytest` gives this module, so pytest need not be installed."""

import contextlib
import itertools
import re
import unittest
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType, GeneratorType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple, NoReturn

Table = list[dict[str, Any]]  # Each row has arguments for one run.


class _Row(NamedTuple):
    values: Sequence[Any]


class _Marks:
    def parametrize(self, argnames: Any, argvalues: Any, **_: object) -> Callable[[Any], Any]:
        names = re.findall(r"\w+", argnames) if isinstance(argnames, str) else list(argnames)
        alone = isinstance(argnames, str) and len(names) == 1
        rows = [
            row.values if isinstance(row, _Row) else [row] if alone else row for row in argvalues
        ]

        def mark(test: Any) -> Any:
            test.tables = [
                *getattr(test, "tables", []),
                [dict(zip(names, row, strict=True)) for row in rows],
            ]
            return test

        return mark

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def mark(*args: Any, **_: object) -> Any:
            if args and callable(args[0]):
                args[0].skipped = getattr(args[0], "skipped", False) or name in ("skip", "xfail")
                return args[0]
            if name == "skipif":
                return self.skip if args[0] else self.other
            return mark

        return mark


mark = _Marks()


def param(*values: object, **_: object) -> _Row:
    return _Row(values)


def fixture(function: Any = None, **options: Any) -> Any:
    if function is None:
        return lambda function: fixture(function, **options)
    function.fixture = options
    return function


@contextlib.contextmanager
def raises(expected: Any, match: str = "") -> Iterator[SimpleNamespace]:
    caught = SimpleNamespace()
    try:
        yield caught
    except expected as error:
        caught.value, caught.type = error, type(error)
        assert re.search(match, str(error)), f"{match!r} is not in the message"
    else:
        fail(f"{expected} was not raised")


def approx(expected: float, rel: float = 1e-6, abs: float = 1e-12) -> object:
    margin = max(rel * expected, -rel * expected, abs)
    near = {"__eq__": lambda _, other: expected - margin <= other <= expected + margin}
    return type("approx", (), near)()


def fail(reason: str = "") -> NoReturn:
    raise AssertionError(reason)


def skip(reason: str = "") -> NoReturn:
    raise unittest.SkipTest(reason)


def main(*_: object) -> int:
    return 0


def _parameters(function: Any) -> list[str]:
    code = function.__code__
    return list(code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())])


class Function(unittest.TestCase):
    """One run of a test function, or of a method of a class that is no TestCase."""

    def __init__(
        self, name: str, function: Any, group: Any, row: dict[str, Any], names: dict[str, Any]
    ) -> None:
        super().__init__()
        self._name, self._function, self._group, self._row, self._names = (
            name,
            function,
            group,
            row,
            names,
        )

    def id(self) -> str:
        return self._name

    def runTest(self) -> None:
        if getattr(self._function, "skipped", False):
            skip()
        made = dict(self._row)
        owner = self._group and self._group()

        def call(function: Any) -> Any:
            first = [owner] if owner and function in vars(self._group).values() else []
            request = SimpleNamespace(param=made.get(f"{function.__name__} param"))
            return function(
                *first,
                *(
                    request if n == "request" else value(n)
                    for n in _parameters(function)[len(first) :]
                ),
            )

        def value(name: str) -> Any:
            if name not in made:
                if not hasattr(self._names.get(name), "fixture"):
                    raise LookupError(f"the checker has no fixture named {name}")
                made[name] = call(self._names[name])
                if isinstance(steps := made[name], GeneratorType):
                    made[name] = next(steps)
                    self.addCleanup(next, steps, None)
            return made[name]

        for name, found in self._names.items():
            if name == "setup_class":
                getattr(found, "__func__", found)(self._group)
            elif name in ("setup_module", "setup_function", "setup_method"):
                arguments = [owner, self._function] if name == "setup_method" else [self._function]
                found(*arguments[: len(_parameters(found))])
            elif isinstance(found, FunctionType) and getattr(found, "fixture", {}).get("autouse"):
                value(name)
        call(self._function)


def collect(module: ModuleType, shared: Sequence[ModuleType]) -> Iterator[Function]:
    outer = {name: value for source in (*shared, module) for name, value in vars(source).items()}
    classes = [
        value
        for name, value in vars(module).items()
        if name.startswith("Test")
        and isinstance(value, type)
        and not issubclass(value, unittest.TestCase)
    ]
    for group in [None, *classes]:
        names = outer | dict(vars(group or module))
        for name, function in list(vars(group or module).items()):
            if not (name.startswith("test") and isinstance(function, FunctionType)) or hasattr(
                function, "fixture"
            ):
                continue
            tables: list[Table] = [*getattr(function, "tables", []), *getattr(group, "tables", [])]
            wanted = set(_parameters(function)[bool(group) :]).difference(
                *(row for t in tables for row in t)
            )
            if "pytest" not in names and not all(hasattr(names.get(n), "fixture") for n in wanted):
                continue  # A helper that the tests call, such as test_hand(cards, expected).
            for needed in sorted(wanted):
                if params := getattr(names.get(needed), "fixture", {}).get("params"):
                    tables.append([{f"{needed} param": value} for value in params])
            for number, rows in enumerate(itertools.product(*tables)):
                row = {key: value for piece in rows for key, value in piece.items()}
                path = [module.__name__, *([group.__name__] if group else []), name]
                yield Function(
                    ".".join(path) + (f"[{number}]" if tables else ""), function, group, row, names
                )
