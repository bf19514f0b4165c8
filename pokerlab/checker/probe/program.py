"""A student's modules, imported one statement at a time.

Demo code that crashes at the end of a file, or an unused import that is not installed, is
reported and skipped, so that it does not hide the classes around it.
"""

import __future__

import ast
import os
import re
import sys
from collections.abc import Callable, Iterable
from functools import partial
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

from . import rewriting
from .protocol import (
    CLASSES,
    STEP_SECONDS,
    BadHint,
    File,
    Imported,
    OwnName,
    Pasted,
    Place,
    Problem,
)
from .trees import bound_by, imports_by, name_of
from .watch import Watch

_DOT = "_project._folder"  # The package that an import with one or two dots is relative to.
_LACKS_A_MODULE = re.compile(r"ModuleNotFoundError: No module named '\w+'$|ImportError: (?!cannot)")
Rewrite = Callable[[ast.Module], None]


class Program:
    def __init__(self, watch: Watch) -> None:
        self.watch, self.files = watch, watch.job.files
        self.after: dict[str, Callable[[ModuleType], None]] = {}  # To do once a module has run.
        self.classes: dict[str, type] = {}  # By name. In scoring, they replace any pasted copy.
        self.rewrites: dict[str, Rewrite] = {}  # To make in a module before it is imported.
        self.has_begun = False
        self._aliases = {file.name.partition(".")[0]: key for key, file in self.files.items()}
        self._packages = {_DOT, _DOT.partition(".")[0], *watch.job.packages}
        self._trees: dict[str, ast.Module] = {}
        sys.meta_path.insert(0, self)

    def file(self, module: str) -> File:
        return self.files.get(module) or File(f"{module}.py", "", "", [], [])

    def users(self, name: str, besides: str) -> int:
        """Count the other files that use a name."""
        return sum(name in file.words for key, file in self.files.items() if key != besides)

    def own_name(self, module: str, usual: str, candidates: Iterable[str], dot: str = "") -> str:
        """Choose what the program calls something, from the names that its module offers.

        If the other files use the handout's name more often, the different name is a misspelling.
        """
        names = list(candidates)
        if usual in names:
            return usual
        from difflib import SequenceMatcher

        def preference(name: str) -> tuple[int, float]:
            likeness = SequenceMatcher(None, name.lower(), usual.lower()).ratio()
            return self.users(dot + name, module), likeness

        best = max(names, key=preference, default=usual)
        return best if self.users(dot + best, module) >= self.users(dot + usual, module) else usual

    def forget_modules(self) -> None:
        """Make the next import of each of the student's files run it again."""
        self.classes.clear()
        for name, module in list(sys.modules.items()):
            if getattr(module, "__loader__", None) is self:
                del sys.modules[name]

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
        """Run a file in a module, and list what went wrong."""
        self.has_begun = True
        file = self.file(key)
        module.__file__, module.__package__ = os.path.abspath(file.name), _DOT
        sys.modules[module.__name__] = module

        def execute(number: int, node: ast.stmt, with_hints: bool) -> Problem | None:
            work = partial(exec, _compiled(node, file, with_hints), vars(module))
            return self.watch.attempt(f"{key} {number}", work, seconds)

        problems: list[Problem] = []
        tree = self._tree(key, rewrite)
        for number, node in enumerate(tree.body):
            problem = execute(number, node, with_hints="__future__" not in file.words)
            defines = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AnnAssign)
            if problem and problem.kind == "error" and defines:
                # Python 3.14 does not evaluate type hints, and no score depends on the version.
                first, problem = problem, execute(number, node, with_hints=False)
                if not (problem or problems):  # Python would not get past an earlier failure.
                    self.watch.report(BadHint(key, first))
            if problem and not _is_an_unused_part_of_python(node, problem, tree):
                place = Place(file.name, node.lineno)
                problems.append(problem._replace(stack=problem.stack or [place]))
                if module.__name__ == "__main__" and self._ends_a_script(problem):
                    break
            if isinstance(node, ast.ClassDef) and node.name in self.classes:
                if not self.watch.job.as_written:
                    setattr(module, node.name, self.classes[node.name])
                self.watch.report(Pasted(node.name))
                self.watch.report(OwnName(key, f"{node.name} imported", "a pasted copy of it"))
        return problems

    def _ends_a_script(self, problem: Problem) -> bool:
        """Scoring goes on after a crash. Feedback must not count what Python would never run."""
        return problem.kind == "exit" or (problem.kind == "error" and self.watch.job.as_written)

    def _tree(self, key: str, rewrite: Rewrite | None) -> ast.Module:
        if key not in self._trees:
            file, job = self.file(key), self.watch.job
            tree = self._trees[key] = ast.parse(file.text, file.name)
            tree.body.sort(key=lambda node: node.lineno not in file.hoisted)
            if rewrite := rewrite or self.rewrites.get(key):
                rewrite(tree)
            if file.skips:
                rewriting.change_statements(tree, rewriting.guard(file.skips))
            if job.task == CLASSES and key == job.modules_by_role["pokerhand"]:
                rewriting.change_statements(tree, rewriting.record_types)
            rewriting.change_statements(tree, partial(rewriting.count_iterations, file.skips))
            if job.records_lines:
                rewriting.change_statements(tree, partial(rewriting.record_reached, file.name))
        return self._trees[key]


def _is_an_unused_part_of_python(node: ast.stmt, problem: Problem, tree: ast.Module) -> bool:
    """An editor may add `import turtle` by mistake, which some builds of Python cannot do."""
    imports = imports_by(node)
    is_pythons = all(path and path[0] in sys.stdlib_module_names for path, _ in imports)
    names = {name for part in ast.walk(node) for name in bound_by(part)}
    is_used = any(name_of(part) in names for part in ast.walk(tree))
    return bool(imports and is_pythons and _LACKS_A_MODULE.match(problem.text) and not is_used)


def _compiled(node: ast.stmt, file: File, with_hints: bool) -> CodeType:
    flags = 0 if with_hints else __future__.annotations.compiler_flag
    code: CodeType = compile(ast.Module([node], []), file.name, "exec", flags, dont_inherit=True)
    return code
