"""Tests whose names keep them from running, or promise another hand than they try."""

import ast
import re
from collections import defaultdict

from pokerlab.assignment.cases import CASES
from pokerlab.checker.findings import Finding, Kind
from pokerlab.checker.probe.protocol import SuiteSeen
from pokerlab.checker.source import Source, name_of
from pokerlab.text import some

_FEW = 3  # Tests that a finding lists.
_RUN_BY_NAME = ("test", "set", "tear", "runTest", "_")


def never_run(source: Source) -> list[Finding]:
    """Name the tests that are misplaced, hidden by a later one, or not named as tests."""
    used = set(map(name_of, source.nodes))
    top = source.tree.body
    hidden: list[ast.FunctionDef | ast.ClassDef] = []
    misnamed: list[ast.FunctionDef | ast.ClassDef] = []
    for body in [top, *(node.body for node in top if isinstance(node, ast.ClassDef))]:
        defined = [node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        last = {node.name: node for node in defined}
        for node in defined:
            if last[node.name] is not node:
                hidden.append(node)
            elif body is not top and not (node.name in used or node.decorator_list):
                is_test = any("assert" in name_of(inner) for inner in ast.walk(node))
                misnamed += [node] if is_test and not node.name.startswith(_RUN_BY_NAME) else []

    methods = {node for owner in top if isinstance(owner, ast.ClassDef) for node in owner.body}
    functions = (node for node in source.nodes if isinstance(node, ast.FunctionDef))
    misplaced: list[ast.FunctionDef | ast.ClassDef] = [
        node for node in functions if _is_a_test_method(node) and node not in methods
    ]
    misplaced = [node for node in misplaced if node.name not in used]

    findings = []
    for nodes, topic, why in [
        (misplaced, "Test outside its class", "its `def` is not directly inside a class"),
        (hidden, "Two tests share a name", "a later test has its name"),
        (misnamed, "Test not named test_", "unittest runs only methods that start with `test`"),
    ]:
        if nodes:
            message = f"{nodes[0].name} never runs: {why}."
            if others := [f"{node.name} at line {node.lineno}" for node in nodes[1:]]:
                message += f" The same goes for {some(others, _FEW)}."
            found = Finding(topic, message)
            findings.append(found.at(source.name, nodes[0].lineno))
    return findings


def _is_a_test_method(function: ast.FunctionDef) -> bool:
    parameters = [parameter.arg for parameter in function.args.args]
    return function.name.startswith("test") and parameters == ["self"]


def wrong_shapes(source: Source, suite: SuiteSeen) -> list[Finding]:
    """Find each test, such as test_two_pair_xxyyz, whose hands all have another shape."""
    shapes_tried = defaultdict(list)
    for case, tests in suite.touched.items():
        for test in tests:
            if CASES[case].needs_a_test:
                shapes_tried[test.rpartition(".")[2]].append(CASES[case].shape)
    findings = []
    for test, shapes in shapes_tried.items():
        named = re.search(r"(?<![a-z])[v-z](?:_?[v-z]){4}(?![a-z])", test.lower())
        if named and _pattern(named[0]) not in map(_pattern, shapes):
            message = (
                f"{test} is named for the shape {' '.join(named[0].replace('_', ''))}, but its "
                f"hand, once sorted, is {shapes[0]}. The name costs no points."
            )
            found = Finding("Test named for another shape", message, kind=Kind.NOTE)
            findings.append(found.at(source.name, source.line_of(test)))
    return sorted(findings, key=lambda finding: finding.line or 0)


def _pattern(shape: str) -> list[int]:
    """The same for shapes that differ only in their letters."""
    letters = re.findall("[a-z]", shape)
    return [letters.index(letter) for letter in letters]
