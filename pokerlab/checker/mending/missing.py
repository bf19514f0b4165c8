"""The named mistake whose advice depends on the program: a name that is never imported."""

import ast
from collections.abc import Iterator

from pokerlab.checker import roles
from pokerlab.checker.mending.edits import Edit, Way
from pokerlab.checker.mending.names import MODULES, bound_by
from pokerlab.checker.mending.patterns import Scene
from pokerlab.checker.probe.protocol import TESTS
from pokerlab.checker.source import name_of

_FROM_PYTHON = {"shuffle": "random", "TestCase": "unittest", "Counter": "collections"}


def missing(scene: Scene) -> Iterator[Edit]:
    """No line may be added, so the import is run as part of one that is there."""
    source, visible = scene.source, scene.names.visible(scene.module)
    homes = dict(_FROM_PYTHON)
    for module, other in scene.sources.items():
        for top in other.tree.body if module not in (scene.module, *TESTS) else []:
            defined = bound_by(top) + [name_of(target) for target in getattr(top, "targets", ())]
            homes |= {name: roles.stem_of(other) for name in defined if name[:1].isupper()}
    modules = MODULES | set(map(roles.stem_of, scene.sources.values()))
    dotted = {
        name_of(n.value)
        for n in source.nodes
        if isinstance(n, ast.Attribute) and n.attr not in scene.names.fields
    }

    tops = (n for n in source.tree.body if getattr(n, "module", "") != "__future__")
    imports = [n.lineno for n in tops if isinstance(n, ast.Import | ast.ImportFrom)]
    blank = [number for number, text in enumerate(source.lines, 1) if not text.strip()]
    in_code = {number for statement in source.statements for number in statement.lines}
    uses = (n for n in source.nodes if isinstance(n, ast.Name) and n.id not in visible)
    for place in (imports + [number for number in blank if number not in in_code])[:1]:
        for node in sorted(uses, key=lambda node: node.lineno):
            if node.id in homes:
                statement = f"from {homes[node.id]} import {'*' if node.id.isupper() else node.id}"
            elif node.id in modules and node.id in dotted:
                statement = f"import {node.id}"
            else:
                continue
            lines = {place: f"{statement}; {source.lines[place - 1]}"}
            advice = f"`{node.id}` is never imported. The top of the file needs `{statement}`"
            yield Edit(
                Way.NAMED, scene.module, node.lineno, lines, advice, statement, literal=False
            )
