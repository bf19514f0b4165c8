"""Tests that never run, because of their name or their place."""

import ast
from collections.abc import Iterable

from pokerlab.checker.findings import Finding
from pokerlab.checker.probe.trees import name_of
from pokerlab.checker.reading.source import Source
from pokerlab.text import some

_FEW = 3  # Tests that a finding lists.
_RUN_BY_NAME = ("test", "set", "tear", "runTest", "_")
_Definition = ast.FunctionDef | ast.ClassDef


def never_run(source: Source) -> list[Finding]:
    """Name the tests that are misplaced, hidden by a later one, or not named as tests."""
    findings = []
    for nodes, topic, why in [
        (_misplaced(source), "Test outside its class", "its `def` is not directly inside a class"),
        (_hidden(source), "Two tests share a name", "a later test has its name"),
        (_misnamed(source), "Test not named test_", "its name does not start with `test`"),
    ]:
        if nodes:
            message = f"{nodes[0].name} never runs: {why}."
            if others := [f"{node.name} at line {node.lineno}" for node in nodes[1:]]:
                message += f" The same goes for {some(others, _FEW)}."
            found = Finding(topic, message)
            findings.append(found.at(source.name, nodes[0].lineno))
    return findings


def _class_bodies(source: Source) -> list[list[ast.stmt]]:
    return [node.body for node in source.tree.body if isinstance(node, ast.ClassDef)]


def _definitions(nodes: Iterable[ast.AST]) -> list[_Definition]:
    return [node for node in nodes if isinstance(node, _Definition)]


def _unused(definitions: list[_Definition], source: Source) -> list[_Definition]:
    used = set(map(name_of, source.nodes))
    return [node for node in definitions if node.name not in used]


def _misplaced(source: Source) -> list[_Definition]:
    """List the test methods that are outside any class, or inside another method."""
    methods = {node for body in _class_bodies(source) for node in body}
    outside = [node for node in _definitions(source.nodes) if node not in methods]
    return _unused([node for node in outside if _is_a_test_method(node)], source)


def _is_a_test_method(node: _Definition) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    return node.name.startswith("test") and [one.arg for one in node.args.args] == ["self"]


def _hidden(source: Source) -> list[_Definition]:
    hidden = []
    for body in [source.tree.body, *_class_bodies(source)]:
        last = {node.name: node for node in _definitions(body)}
        hidden += [node for node in _definitions(body) if last[node.name] is not node]
    return hidden


def _misnamed(source: Source) -> list[_Definition]:
    """List the methods that have an assertion, and that neither unittest nor the file calls."""
    methods = _definitions(node for body in _class_bodies(source) for node in body)
    return [
        method
        for method in _unused(methods, source)
        if not (method.decorator_list or method.name.startswith(_RUN_BY_NAME))
        and any("assert" in name_of(node) for node in ast.walk(method))
    ]
