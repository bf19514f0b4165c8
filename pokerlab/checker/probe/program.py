"""A student's modules, imported one statement at a time.

A demonstration that crashes at the foot of a file, or an unused import that is not installed, is
reported and passed over, so that it does not hide the classes around it.
"""

import __future__

import ast
import functools
import os
import re
import sys
from collections.abc import Callable, Iterable
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any

from .protocol import SCALE, STEP_SECONDS, File, Imported, OwnName, Place, Problem
from .watch import Watch

_DOT = "_project._folder"  # The package that an import with one or two dots is relative to.
_PROSE = re.compile(r"""#.*|(?s:\"\"\".*?\"\"\"|'''.*?''')""")
Rewrite = Callable[[ast.Module], None]


class Program:
    def __init__(self, watch: Watch) -> None:
        self.watch, self.files = watch, watch.job.files
        self.after: dict[str, Callable[[ModuleType], None]] = {}  # To do once a module has run.
        self.classes: dict[str, type] = {}  # The real ones, by name. A pasted copy gives way.
        self._aliases = {file.name.partition(".")[0]: key for key, file in self.files.items()}
        self._packages = {_DOT, _DOT.partition(".")[0]}
        for file in self.files.values():
            self._packages.update(_prefixes(file.text, frozenset([*self._aliases, *self.files])))
        self._loaded: set[str] = set()
        sys.meta_path.insert(0, self)

    def unload(self) -> None:
        sys.meta_path.remove(self)
        for name in self._loaded:
            sys.modules.pop(name, None)

    def code(self, module: str) -> str:
        """A file's text with no comments or docstrings."""
        return _code(self.files[module].text) if module in self.files else ""

    def users(self, name: str, besides: str) -> int:
        """Count the other files that use a name."""
        return sum(name in _words(f.text) for key, f in self.files.items() if key != besides)

    def own_name(self, module: str, usual: str, offered: Iterable[str], dot: str = "") -> str:
        """Choose what the program calls something, from the names that its module offers.

        A name that the other files use less than the handout's is a slip, not a choice.
        """
        names = list(offered)
        if usual in names:
            return usual
        from difflib import SequenceMatcher

        def preference(name: str) -> tuple[int, float]:
            return self.users(dot + name, module), SequenceMatcher(
                None, name.lower(), usual.lower()
            ).ratio()

        best = max(names, key=preference, default=usual)
        return best if self.users(dot + best, module) >= self.users(dot + usual, module) else usual

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        package, _dot, last = name.rpartition(".")
        ours = last in self.files or last in self._aliases or last in self.after
        if name in self._packages or (ours and (not package or package in self._packages)):
            return ModuleSpec(name, self, is_package=name in self._packages)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        self._loaded.add(name)
        package, _, last = name.rpartition(".")
        key = self._aliases.get(last, last)
        if name in self._packages or hasattr(module, "__file__"):
            return  # importlib.reload would only make the same classes again.
        if package:
            own = "a dot" if package in _DOT else f"`{package}.`"
            self.watch.report(OwnName("submission", "imports with no prefix", own))
        if key != name:
            sys.modules[name] = __import__(key)
            return
        self.watch.report(Imported(key, self.run(key, module)))
        if key in self.after:
            self.after[key](module)

    def run(
        self,
        key: str,
        module: ModuleType,
        seconds: float = STEP_SECONDS,
        rewrite: Rewrite | None = None,
    ) -> list[Problem]:
        """Run a file in a module, and list what went wrong. sys.exit() ends a script."""
        file = self.files.get(key, File(f"{key}.py", ""))
        module.__file__, module.__package__ = os.path.abspath(file.name), _DOT
        sys.modules[module.__name__] = module
        self._loaded.add(module.__name__)
        problems = []
        for number, (line, code, defined) in enumerate(
            _statements(file, self.watch.job.quick, rewrite)
        ):
            work = functools.partial(exec, code, vars(module))
            if problem := self.watch.attempt(f"{key} {number}", work, seconds):
                problems.append(problem._replace(stack=problem.stack or [Place(file.name, line)]))
                if module.__name__ == "__main__" and problem.kind == "exit":
                    break
            if defined in self.classes:
                setattr(module, defined, self.classes[defined])
                self.watch.report(OwnName(key, f"{defined} imported", "a pasted copy of it"))
        return problems


@functools.lru_cache(64)
def _code(text: str) -> str:
    return _PROSE.sub("", text)


@functools.lru_cache(64)
def _words(text: str) -> set[str]:
    """Each name, and each attribute with its dot too."""
    code = re.sub(r"""(?<!f)("[^"\n]*"|'[^'\n]*')""", "", _code(text))
    return {*re.findall(r"\w+", code), *re.findall(r"\.\w+", code)}


@functools.lru_cache(64)
def _prefixes(text: str, modules: frozenset[str]) -> set[str]:
    """Find `src` and `src.poker` in "from src.poker.card import Card", as an IDE writes it."""
    found = set()
    for path, name in re.findall(r"(?m)^\s*(?:from|import) +(\w[\w.]*)(?: +import +(\w+))?", text):
        parts = path.split(".")
        if parts[-1] in modules and (len(parts) > 1 or name not in modules):
            parts.pop()
        elif name not in modules or parts[-1].lower() == name.lower():
            continue
        if parts and parts[0] not in sys.stdlib_module_names and parts[0] not in modules:
            found |= {".".join(parts[: n + 1]) for n in range(len(parts))}
    return found


@functools.lru_cache(64)
def _statements(
    file: File, quick: bool, rewrite: Rewrite | None
) -> list[tuple[int, CodeType, str]]:
    """Compile each statement, and give its line and the class that it defines, if any."""
    text = file.text
    if quick:
        text = re.sub(r"\b[1-9][0-9_]{2,8}\b", _scaled, text)
    tree = ast.parse(text)
    if rewrite:
        rewrite(tree)
    if quick:
        _count_turns(tree.body)
    # Annotations are never evaluated, as from Python 3.14.
    flags = __future__.annotations.compiler_flag
    return [
        (
            node.lineno,
            compile(ast.Module([node], []), file.name, "exec", flags, True),
            node.name if isinstance(node, ast.ClassDef) else "",
        )
        for node in tree.body
    ]


def _count_turns(block: list[ast.stmt]) -> None:
    """Have each loop call Watch.loop, so that an endless one ends at the same point every time."""
    for node in block:
        for field in ("body", "orelse", "handlers"):
            _count_turns(getattr(node, field, []))
        if isinstance(node, ast.For | ast.While):
            at: dict[str, Any] = {"lineno": node.lineno, "col_offset": node.col_offset}
            call = ast.Call(ast.Name("__loop__", ast.Load(), **at), [], [], **at)
            node.body.insert(0, ast.Expr(call, **at))


def _scaled(found: re.Match[str]) -> str:
    """Scale 2000, and the 2001 of range(1, 2001)."""
    scaled, rest = divmod(int(found[0].replace("_", "")) + 1, SCALE)
    return found[0] if rest > 2 or not scaled else str(scaled + rest - 1)
