"""Recording the value of every statement and expression that runs for one hand or comparison.

Each expression `x` becomes `__end__(__begin__(place), x)`. Whatever is evaluated between the two
calls is part of `x`, so the records form a tree. The checker chooses from it which lines to show.
"""

import ast
import builtins
import itertools
import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from . import rewriting, values
from .cards import Cards
from .classes import Classes
from .hands import Hands
from .protocol import Evaluation, Traced
from .trees import Position, changed_by, is_a_docstring, position_of

MAX_EVALUATIONS = 20_000  # A longer run gets no trace.
MAX_DEPTH = 100  # Nor does one with evaluations nested more deeply.
_MOST_ITEMS = 15  # Enough for a tally with a place for each rank.
_MOST_WATCHED = 40
_HAND_SIZE = 5
_CALL = (0, 0, 0, 0, False)  # The place of a call that the probe makes.
_NO_VALUE = object()
_HAS_NO_VALUE = (ast.Starred, ast.Slice, ast.Yield, ast.YieldFrom, ast.Await)
_TEXT = ("JoinedStr", "TemplateStr")  # Before Python 3.12, what is inside has no true place.


class _Watched:
    """The cards and collections that were used most recently, to see which line changes one."""

    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        # By id: its number, the object, and what it held. Holding the object keeps its id in use.
        self._objects: dict[int, tuple[int, object, list[object]]] = {}

    def number_of(self, value: object) -> int:
        if (held := values.contents(value)) is None:
            return 0
        known = self._objects.pop(id(value), None) or (next(self._numbers), value, held)
        self._objects[id(value)] = known
        if len(self._objects) > _MOST_WATCHED:
            del self._objects[next(iter(self._objects))]
        return known[0]

    def changes(self) -> Iterator[tuple[int, str]]:
        for number, value, held in self._objects.values():
            now = values.contents(value) or []
            if list(map(id, now)) != list(map(id, held)):
                held[:] = now
                yield number, values.shown(value, _MOST_ITEMS)


class _Recorder:
    def __init__(self) -> None:
        self._open: list[Evaluation] = []  # Those that have begun and not ended, outermost first.
        self._count = 0
        self.is_complete = True
        self.watched = _Watched()

    def record(self, work: Callable[[], Any]) -> tuple[Any, Evaluation]:
        call = Evaluation(_CALL, "", None, [])
        self._open, self._count = [call], 0
        try:
            return work(), call
        finally:
            self._open = []

    def begin(self, place: Position) -> Position:
        self._count += bool(self._open)
        if self._count > MAX_EVALUATIONS or len(self._open) > MAX_DEPTH:
            self._open, self._count, self.is_complete = [], 0, False
        if self._open:
            self._open.append(Evaluation(place, "", None, []))
        return place

    def end(self, place: Position, value: object = _NO_VALUE) -> object:
        if any(evaluation.place == place for evaluation in self._open):
            # Those above it were abandoned by an exception that the student's code caught.
            while (ended := self._open.pop()).place != place:
                pass
            if value is not _NO_VALUE:
                shown, truth = values.shown(value, _MOST_ITEMS), values.truth(value)
                identity = self.watched.number_of(value)
                ended = ended._replace(value=shown, truth=truth, identity=identity)
            is_a_statement = place[-1]
            if is_a_statement:
                ended = ended._replace(changed=list(self.watched.changes()))
            self._open[-1].inner.append(ended)  # type: ignore[attr-defined]
        return value


def trace(classes: Classes) -> None:
    job, watch, recorder = classes.job, classes.watch, _Recorder()
    vars(builtins).update(__begin__=recorder.begin, __end__=recorder.end)
    is_of_hands = len(job.to_trace[0]) == _HAND_SIZE  # Otherwise each compares two cards.
    home = job.modules_by_role["pokerhand" if is_of_hands else "card"]
    classes.program.rewrites[home] = partial(rewriting.change_statements, change=_recorded)
    cards = classes.cards()
    assert cards
    hands = classes.hands(cards) if is_of_hands else None

    def report(work: Callable[[], Traced]) -> None:
        recorder.is_complete = True
        traced = work()
        if recorder.is_complete:
            watch.report(traced)

    for subject in job.to_trace:
        if hands:  # A student who tries this hand will try it alone.
            work = partial(_hand, recorder, classes.imported_again(hands), subject)
        else:
            work = partial(_comparison, recorder, cards, subject)
        watch.attempt(f"trace {subject}", partial(report, work))


def _hand(recorder: _Recorder, hands: Hands, letters: str) -> Traced:
    cards = [hands.cards.make[letter]() for letter in letters]
    for card in cards:
        recorder.watched.number_of(card)
    hand, making = recorder.record(partial(hands.PokerHand, cards))
    _, classifying = recorder.record(getattr(hand, hands.classify))
    return Traced(letters, letters, [making, classifying], hands.answer_of(hand).shown)


def _comparison(recorder: _Recorder, cards: Cards, subject: str) -> Traced:
    left, right, name = cards.make[subject[0]](), cards.make[subject[1]](), subject[2:]
    answer, comparing = recorder.record(partial(getattr(operator, name), left, right))
    return Traced(subject, subject[:2], [comparing], values.shown(answer))


def _recorded(node: ast.stmt) -> list[ast.stmt]:
    """Give the statements that take the place of one of the student's."""
    match node:
        case ast.Return():
            node.value = _wrapped(
                node, _visited(node.value) if node.value else _written(node, "None")
            )
        case ast.If() | ast.While():
            truth = _written(node.test, "True if ... else False")
            truth.test = _visited(node.test)
            node.test = _wrapped(node, truth)
        case ast.For():
            node.iter = _wrapped(node, _visited(node.iter))
            turn = _wrapped(node, _written(node, ast.unparse(node.target)))
            node.body.insert(0, ast.copy_location(ast.Expr(turn), node))
        case ast.Match():
            node.subject = _wrapped(node, _visited(node.subject))
            node.cases = [new for case in node.cases for new in _recorded_case(case)]
        case ast.FunctionDef():
            # It is recorded under the `def` if the function ends without a `return`.
            node.body.append(
                ast.copy_location(ast.Expr(_wrapped(node, _written(node, "None"))), node)
            )
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr() | ast.Delete():
            if is_a_docstring(node):
                return [node]
            place, changed = position_of(node), _what_is_changed(node)
            if not isinstance(node, ast.Delete) and node.value:
                node.value = _visited(node.value)
            before = rewriting.written_at(node, f"__begin__({place})")
            return [before, node, rewriting.written_at(node, f"__end__({place}, {changed})")]
    return [node]


def _recorded_case(case: ast.match_case) -> list[ast.match_case]:
    """Put a `case` between two that never match, so that it is recorded as a condition."""
    pattern = case.pattern
    place = position_of(case)

    def recording(guard: str) -> Any:
        return rewriting.written_at(pattern, f"match 0:\n case _ if {guard}: pass").cases[0]

    matched = recording(f"... and __end__({place}, True)").guard
    if case.guard:
        matched.values[0] = _visited(case.guard)
    case.guard = matched
    return [recording(f"not __begin__({place})"), case, recording(f"__end__({place}, False)")]


def _what_is_changed(node: ast.stmt) -> str:
    """Give the code of the variable whose value is worth showing after a statement, or ""."""
    targets = changed_by(node)
    if isinstance(node, ast.Delete) or getattr(node, "value", None) is None:
        return ""  # Its variable may have no value.
    if not targets or any(isinstance(n, ast.Call) for one in targets for n in ast.walk(one)):
        return ""
    # Show `a, b, c = cards` as the list that it came from.
    return ast.unparse(ast.List(targets) if targets[1:] else targets[0])


class _Wrapper(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return node
        if isinstance(node, ast.Call):
            self._visit_call(node)
        elif type(node).__name__ not in _TEXT:
            self.generic_visit(node)
        if isinstance(node, ast.expr) and not isinstance(node, _HAS_NO_VALUE):
            return _wrapped(node, node)
        return node

    def _visit_call(self, call: ast.Call) -> None:
        """Record the arguments, and the object whose method it is, but not the function itself."""
        if isinstance(call.func, ast.Attribute):
            call.func.value = _visited(call.func.value)
        call.args = [_visited(argument) for argument in call.args]
        for keyword in call.keywords:
            keyword.value = _visited(keyword.value)


_visited = _Wrapper().visit


def _written(node: ast.AST, code: str) -> Any:
    return rewriting.written_at(node, f"({code})").value


def _wrapped(node: ast.stmt | ast.expr, value: ast.expr) -> Any:
    call = _written(node, f"__end__(__begin__({position_of(node)}))")
    call.args.append(value)
    return call
