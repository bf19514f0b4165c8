"""Importing a student's modules one statement at a time.

A demonstration that crashes at the foot of a file, or an unused import that is not installed, is
reported and passed over, so that it does not hide the classes around it.
"""

import __future__

import ast
import functools
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from .watch import STEP_SECONDS, Problem, Watch


class Loader:
    def __init__(self, job: dict[str, Any], watch: Watch) -> None:
        self.watch = watch
        self.sources: dict[str, list[str]] = job["sources"]  # Module: [file name, text].
        self.aliases: dict[str, str] = job["aliases"]
        # What to do to a module once it has run.
        self.after: dict[str, Callable[[ModuleType], None]] = {}
        # What to do to a module's syntax tree before it runs.
        self.before: dict[str, Callable[[ast.Module], None]] = {}
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        known = name in self.sources or name in self.aliases or name in self.after
        return ModuleSpec(name, self) if known else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        if name in self.aliases:
            sys.modules[name] = __import__(self.aliases[name])
            return
        self.watch.report(f"import {name}", self.run(name, module))
        if name in self.after:
            self.after[name](module)

    def run(
        self, name: str, module: ModuleType, seconds: float = STEP_SECONDS, exits: bool = False
    ) -> list[Problem]:
        """Run a source in a module, and list what went wrong. If `exits`, sys.exit() ends it."""
        file, text = self.sources.get(name, [f"{name}.py", ""])
        module.__file__ = f"{name}.py"
        problems = []
        for number, (line, code) in enumerate(_statements(file, text, self.before.get(name))):
            work = functools.partial(exec, code, vars(module))
            if problem := self.watch.attempt(f"{name} {number}", work, seconds):
                problems.append(
                    problem if problem["file"] else {**problem, "file": file, "line": line}
                )
                if exits and problem["kind"] == "exit":
                    break
        return problems


@functools.cache
def _statements(
    file: str, text: str, rewrite: Callable[[ast.Module], None] | None
) -> list[tuple[int, CodeType]]:
    tree = ast.parse(text)
    if rewrite:
        rewrite(tree)
    body = ast.fix_missing_locations(tree).body
    postponed = any(isinstance(s, ast.ImportFrom) and s.module == "__future__" for s in body)
    flags = __future__.annotations.compiler_flag if postponed else 0
    return [(s.lineno, compile(ast.Module([s], []), file, "exec", flags, True)) for s in body]
