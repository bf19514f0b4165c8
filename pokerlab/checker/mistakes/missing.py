"""The named mistakes that a new line fixes: an import, or the call that starts a script."""

import ast
from collections.abc import Iterator

from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.mistakes.names import MODULES
from pokerlab.checker.mistakes.patterns import Context
from pokerlab.checker.probe.protocol import TESTS
from pokerlab.checker.probe.trees import bound_by, name_of
from pokerlab.checker.reading import roles

_FROM_PYTHON = {"shuffle": "random", "TestCase": "unittest", "Counter": "collections"}


def imports(context: Context) -> Iterator[Edit]:
    """Yield an edit for each import that would define a name which the file uses."""
    visible = context.names.visible(context.module)
    uses = (n for n in context.source.nodes if isinstance(n, ast.Name) and n.id not in visible)
    import_for = _imports_of_modules(context) | _imports_of_names(context)
    suggested = set()
    for node in sorted(uses, key=lambda node: node.lineno):
        statement = import_for.get(node.id)
        if statement and statement not in suggested:
            suggested.add(statement)
            advice = f"`{node.id}` is never imported. The top of the file needs `{statement}`"
            yield _adding(statement, context, node.lineno, advice)


def _imports_of_names(context: Context) -> dict[str, str]:
    """Map each class and constant of the other files to the statement that imports it."""
    module_of = dict(_FROM_PYTHON)
    for module, other in context.sources.items():
        if module in (context.module, *TESTS):
            continue
        for top in other.tree.body:
            defined = bound_by(top) + [name_of(target) for target in getattr(top, "targets", ())]
            module_of |= {name: roles.stem_of(other) for name in defined if name[:1].isupper()}
    return {
        name: f"from {module} import {'*' if name.isupper() else name}"
        for name, module in module_of.items()
    }


def _imports_of_modules(context: Context) -> dict[str, str]:
    """Map each module whose name the file uses before a dot to the statement that imports it."""
    modules = MODULES | set(map(roles.stem_of, context.sources.values()))
    before_a_dot = {
        name_of(node.value)
        for node in context.source.nodes
        if isinstance(node, ast.Attribute) and node.attr not in context.names.fields
    }
    return {module: f"import {module}" for module in modules & before_a_dot}


def calls(context: Context) -> Iterator[Edit]:
    """Yield an edit that calls each function of test3.py which nothing calls."""
    tree = context.source.tree
    for node in tree.body if context.module == "test3" else []:
        if isinstance(node, ast.FunctionDef) and len(node.args.args) == len(node.args.defaults):
            outside = (n for other in tree.body if other is not node for n in ast.walk(other))
            if node.name not in map(name_of, outside):
                call = f"{node.name}()"
                advice = f"`{node.name}` never runs: nothing calls it. End the file with `{call}`"
                yield _adding(call, context, node.lineno, advice)


def _adding(statement: str, context: Context, line: int, advice: str) -> Edit:
    mistake = f"the line `{statement}` is missing"
    return Edit(context.module, line, mistake, added=statement, advice=advice, is_literal=False)
