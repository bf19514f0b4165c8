"""A small substitute for pytest. A student's `import pytest` gives this module.

A feature that is not implemented here raises UnsupportedByProbe, so that no result is guessed.
"""

import contextlib
import itertools
import re
import unittest
from collections.abc import Callable, Iterator, Sequence
from types import FunctionType, GeneratorType, ModuleType, SimpleNamespace
from typing import Any, NoReturn

from .errors import UnsupportedByProbe

Table = list[dict[str, Any]]  # Each row has arguments for one run.
_PYTESTS_OWN_FIXTURES = re.compile(
    r"cap\w+|tmp_?(path|dir)\w*|monkeypatch|rec\w+|mocker|subtests|request"
)


def _unsupported(name: str) -> NoReturn:
    raise UnsupportedByProbe(f"the checker does not run pytest's `{name}`")


def __getattr__(name: str) -> NoReturn:
    if re.fullmatch(
        r"[A-Z][a-z]+[A-Z]\w+|Config|approx|param|warns|skip|xfail|importorskip|exit|hook\w+", name
    ):
        _unsupported(name)
    raise AttributeError(f"module 'pytest' has no attribute {name!r}")


def _allow_only(options: dict[str, Any], *harmless: str) -> None:
    """Raise UnsupportedByProbe if there is any option other than the `harmless` ones."""
    for name in options.keys() - harmless:
        _unsupported(f"{name}=")


class _Partial(SimpleNamespace):
    """One of pytest's objects, with only some of its attributes."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        _unsupported(name)


class _Marks(_Partial):
    """pytest.mark."""

    def parametrize(self, argnames: Any, argvalues: Any, **options: Any) -> Callable[[Any], Any]:
        _allow_only(options, "ids")
        names = re.findall(r"\w+", argnames) if isinstance(argnames, str) else list(argnames)
        alone = isinstance(argnames, str) and len(names) == 1
        rows = [[row] if alone else row for row in argvalues]

        def mark(test: Any) -> Any:
            table = [dict(zip(names, row, strict=True)) for row in rows]
            test.tables = [*getattr(test, "tables", []), table]
            return test

        return mark


mark = _Marks()


def fixture(function: Any = None, **options: Any) -> Any:
    _allow_only(options, "scope", "autouse")
    if function is None:
        return lambda function: fixture(function, **options)
    function.fixture = options
    return function


def raises(expected: Any, *call: object, match: str = "") -> Any:
    return _unsupported("raises(error, function)") if call else _raising(expected, match)


@contextlib.contextmanager
def _raising(expected: Any, match: str) -> Iterator[_Partial]:
    caught = _Partial()
    try:
        yield caught
    except expected as error:
        caught.value, caught.type = error, type(error)
        assert re.search(match, str(error)), f"{match!r} is not in the message"
    else:
        fail(f"{expected} was not raised")


def fail(reason: str = "") -> NoReturn:
    raise AssertionError(reason)


def main(*_: object) -> int:
    return 0


def _parameters(function: Any) -> list[str]:
    """List a function's parameters that have no default, except for self."""
    code = function.__code__
    names = code.co_varnames[: code.co_argcount - len(function.__defaults__ or ())]
    return [name for name in names if name != "self"]


def _options(value: object) -> dict[str, Any] | None:
    """Return a fixture's options, or None if the value is not a fixture."""
    return getattr(value, "fixture", None) if isinstance(value, FunctionType) else None


class Function(unittest.TestCase):
    """One run of a test function, or of a method of a class that is not a TestCase."""

    def __init__(self, path: str, test: Any, group: Any, row: Any, names: dict[str, Any]) -> None:
        super().__init__()
        self._path, self._test, self._group = path, test, group
        self._row, self._names = row, names

    def id(self) -> str:
        return self._path

    def runTest(self) -> None:
        made = dict(self._row)
        owner = self._group and self._group()

        def call(function: Any) -> Any:
            bound = getattr(owner, function.__name__, function)
            return bound(*map(value, _parameters(function)))

        def value(name: str) -> Any:
            if name not in made:
                if _options(self._names.get(name)) is None:
                    if _PYTESTS_OWN_FIXTURES.fullmatch(name):
                        _unsupported(name)
                    raise LookupError(f"fixture {name!r} not found")
                made[name] = call(self._names[name])
                if isinstance(steps := made[name], GeneratorType):
                    made[name] = next(steps)
                    self.addCleanup(next, steps, None)
            return made[name]

        for name, found in self._names.items():
            if name == "setup_class":
                getattr(found, "__func__", found)(self._group)
            elif name in ("setup_module", "setup_function", "setup_method"):
                arguments = [owner, self._test] if name == "setup_method" else [self._test]
                found(*arguments[: found.__code__.co_argcount])
            elif (_options(found) or {}).get("autouse"):
                value(name)
        call(self._test)


def collect(module: ModuleType, shared: Sequence[ModuleType]) -> Iterator[Function]:
    """Yield every run of the pytest-style tests in a module. `shared` may supply fixtures."""
    outer = {name: value for source in (*shared, module) for name, value in vars(source).items()}
    _allow_only({name: None for name in outer if re.match("pytest_|pytestmark", name)})
    classes = [value for name, value in vars(module).items() if _is_test_class(name, value)]
    for name, test in _tests_among(dict(vars(module))):
        is_a_misplaced_method = test.__code__.co_varnames[:1] == ("self",)
        if not is_a_misplaced_method:
            yield from _runs_of(f"{module.__name__}.{name}", test, None, outer)
    for group in classes:
        bases = reversed(group.__mro__[:-1])
        members = {name: value for base in bases for name, value in vars(base).items()}
        for name, test in _tests_among(members):
            path = f"{module.__name__}.{group.__name__}.{name}"
            yield from _runs_of(path, test, group, outer | members)


def _is_test_class(name: str, value: object) -> bool:
    """Say whether this is a pytest-style class of tests. unittest collects its own classes."""
    return (
        name.startswith("Test")
        and isinstance(value, type)
        and not issubclass(value, unittest.TestCase)
    )


def _tests_among(members: dict[str, Any]) -> Iterator[tuple[str, FunctionType]]:
    for name, member in members.items():
        test = member.__func__ if isinstance(member, staticmethod) else member
        if name.startswith("test") and isinstance(test, FunctionType) and _options(test) is None:
            yield name, test


def _runs_of(path: str, test: Any, group: Any, names: dict[str, Any]) -> Iterator[Function]:
    """Yield a run of the test for each combination of its parameters."""
    tables: list[Table] = [*getattr(test, "tables", []), *getattr(group, "tables", [])]
    supplied = {name for table in tables for row in table for name in row}
    wanted = [name for name in _parameters(test) if name not in supplied]
    if "pytest" not in names and not all(_is_fixture(name, names) for name in wanted):
        return  # A helper that the tests call, such as test_hand(cards, expected).
    for number, rows in enumerate(itertools.product(*tables)):
        row = {key: value for piece in rows for key, value in piece.items()}
        yield Function(f"{path}[{number}]" if tables else path, test, group, row, names)


def _is_fixture(name: str, names: dict[str, Any]) -> bool:
    return _options(names.get(name)) is not None or bool(_PYTESTS_OWN_FIXTURES.match(name))
