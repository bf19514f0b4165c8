"""The named mistakes that a new line fixes: an import, or the call that starts a script."""

import ast
from collections.abc import Iterator

from pokerlab.checker import roles
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.mistakes.names import MODULES, bound_by
from pokerlab.checker.mistakes.patterns import Context
from pokerlab.checker.probe.protocol import TESTS
from pokerlab.checker.source import name_of

_FROM_PYTHON = {"shuffle": "random", "TestCase": "unittest", "Counter": "collections"}


def imports(context: Context) -> Iterator[Edit]:
    source, visible = context.source, context.names.visible(context.module)
    module_defining = dict(_FROM_PYTHON)
    for module, other in context.sources.items():
        for top in other.tree.body if module not in (context.module, *TESTS) else []:
            defined = bound_by(top) + [name_of(target) for target in getattr(top, "targets", ())]
            module_defining |= {
                name: roles.stem_of(other) for name in defined if name[:1].isupper()
            }
    modules = MODULES | set(map(roles.stem_of, context.sources.values()))
    dotted = {
        name_of(n.value)
        for n in source.nodes
        if isinstance(n, ast.Attribute) and n.attr not in context.names.fields
    }

    offered = set()
    uses = (n for n in source.nodes if isinstance(n, ast.Name) and n.id not in visible)
    for node in sorted(uses, key=lambda node: node.lineno):
        if node.id in module_defining:
            statement = (
                f"from {module_defining[node.id]} import {'*' if node.id.isupper() else node.id}"
            )
        elif node.id in modules and node.id in dotted:
            statement = f"import {node.id}"
        else:
            continue
        if statement not in offered:
            offered.add(statement)
            advice = f"`{node.id}` is never imported. The top of the file needs `{statement}`"
            yield _adding(statement, context, node.lineno, advice)


def calls(context: Context) -> Iterator[Edit]:
    """A script's function that takes nothing, and that nothing calls."""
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
