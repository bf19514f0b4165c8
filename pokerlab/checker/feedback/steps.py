"""One traced run, as a tree of the student's statements and expressions with their values."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pokerlab.assignment.vocabulary import PACK
from pokerlab.checker.probe.protocol import Evaluation, Traced
from pokerlab.checker.probe.trees import Statement, changed_by, name_of, position_of
from pokerlab.checker.reading.source import Source

_Guard = ast.If | ast.While | ast.For | ast.match_case


@dataclass(eq=False)
class Step:
    """One run of a statement, or one evaluation of an expression."""

    node: ast.AST
    value: str
    truth: bool | None  # None if finding that out would have run the student's code.
    parent: "Step | None"
    identity: int  # See Evaluation for these two.
    changed: Mapping[int, str]
    # What was evaluated for it, in order. For a call, that includes the function's statements.
    inner: list["Step"] = field(default_factory=list)
    order: int = 0  # In which the steps finished.

    @property
    def is_statement(self) -> bool:
        return isinstance(self.node, Statement)

    @property
    def statement(self) -> "Step":
        """The statement that this is, or is part of."""
        return self.parent.statement if self.parent and not self.is_statement else self

    @property
    def statements(self) -> list["Step"]:
        return [step for step in self.inner if step.is_statement]

    @property
    def operands(self) -> list["Step"]:
        return [step for step in self.inner if not step.is_statement]

    def of(self, node: ast.AST | None) -> "Step | None":
        """Find the evaluation of one of this step's own expressions."""
        return next((step for step in self.inner if step.node is node), None)


class TracedRun:
    def __init__(self, source: Source, traced: Traced) -> None:
        self.source = source
        self.ranks = {str(PACK[letter][0]) for letter in traced.letters}  # Of the cards dealt.
        self.parents = {c: node for node in source.nodes for c in ast.iter_child_nodes(node)}
        self._nodes = {
            position_of(n): n for n in source.nodes if isinstance(n, Statement | ast.expr)
        }
        self.steps: list[Step] = []
        self.calls = [self._step(call, None) for call in traced.calls]  # See Traced.
        self.statements = [step for step in self.steps if step.is_statement]

    def _step(self, evaluation: Evaluation, parent: Step | None) -> Step:
        node = self._nodes[evaluation.place] if parent else self.source.tree
        step = Step(
            node,
            evaluation.value,
            evaluation.truth,
            parent,
            evaluation.identity,
            dict(evaluation.changed),
        )
        step.inner = [self._step(inner, step) for inner in evaluation.inner]
        step.order = len(self.steps)
        self.steps.append(step)
        return step

    def latest(self, node: ast.AST, among: Sequence[Step]) -> Step | None:
        return next((step for step in reversed(among) if step.node is node), None)

    def earlier_in_its_call(self, step: Step) -> list[Step]:
        """List the statements that ran before a step's own, in the same call of a function."""
        statement = step.statement
        siblings = statement.parent.statements if statement.parent else []
        return [other for other in siblings if other.order < statement.order]

    def setters(self, name: str, use: Step) -> list[Step]:
        """List the statements that set or changed a variable before it was used."""
        if name.startswith("self."):
            earlier = [step for step in self.statements if step.order < use.order]
        else:
            earlier = self.earlier_in_its_call(use)
        return [step for step in earlier if name in variables_set_by(step.node)]

    def function_of(self, node: ast.AST) -> ast.AST:
        while node in self.parents and not isinstance(node, ast.FunctionDef):
            node = self.parents[node]
        return node

    def guards(self, node: ast.AST) -> Iterator[tuple[Statement, bool]]:
        """Yield the `if`s, `case`s and loops around a statement, from the inside out.

        With each comes the truth that its condition needs for the statement to run. The earlier
        branches of an `elif` are left out.
        """
        while (outer := self.parents.get(node)) and not isinstance(outer, ast.FunctionDef):
            if isinstance(outer, _Guard) and not self.is_elif(node):
                yield outer, node in outer.body
            node = outer

    def is_elif(self, node: ast.AST) -> bool:
        outer = self.parents.get(node)
        if not (isinstance(node, ast.If) and isinstance(outer, ast.If)):
            return False
        return outer.orelse == [node] and outer.col_offset == node.col_offset


def deciding_parts(step: Step) -> list[Step]:
    """List the parts of a condition that settled its value.

    For an `and` that is false, that is its first false comparison, and for one that is true, all of
    them. `or`, all() and any() are treated alike.
    """
    if isinstance(step.node, ast.BoolOp):
        needs_all = isinstance(step.node.op, ast.And)
        operands = step.operands if step.truth == needs_all else step.operands[-1:]
        return [part for operand in operands for part in deciding_parts(operand)]
    called = name_of(step.node.func) if isinstance(step.node, ast.Call) else ""
    if (called, step.truth) in (("all", False), ("any", True)) and generated_items(step):
        return deciding_parts(generated_items(step)[-1])
    return [step]


def generated_items(call: Step) -> list[Step]:
    """List what a generator expression gave to the function that it was passed to."""
    arguments = getattr(call.node, "args", [])
    items = [one.elt for one in arguments if isinstance(one, ast.GeneratorExp)]
    return [step for step in call.inner if step.node in items]


def generator_variables(part: Step) -> dict[str, str]:
    """For a part of a condition inside all() or any(), give the loop's variables that it used."""
    inside = (node for node in ast.walk(part.statement.node) if isinstance(node, ast.GeneratorExp))
    loops = [loop for one in inside if part.node in ast.walk(one.elt) for loop in one.generators]
    names = {variable_in(node) for loop in loops for node in ast.walk(loop.target)} - {""}
    used = [part]
    for step in used:
        used += step.operands
    values = {variable_in(step.node): step.value for step in used}
    return {name: values[name] for name in sorted(names) if name in values}


def variable_in(node: ast.AST) -> str:
    """Give the name of a variable or of an attribute of self, and "" for any other node."""
    match node:
        case ast.Name(name) if name != "self":
            return name
        case ast.Attribute(ast.Name("self"), name):
            return f"self.{name}"
    return ""


def assigns_a_name(node: ast.AST) -> bool:
    """Say whether a statement gives a variable a new value, rather than changing its old one."""
    return isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Subscript)


def variables_set_by(node: ast.AST) -> set[str]:
    """List the variables that a statement assigns, or whose list or table it may change."""
    return set(map(variable_in, changed_by(node))) - {""}
