"""The lines of a traced run without which one of its values would come from nowhere."""

import ast
import re
from collections.abc import Iterator

from pokerlab.checker.feedback.steps import (
    Step,
    TracedRun,
    deciding_parts,
    variable_in,
    variables_set_by,
)

_ODD_CARD = re.compile(r"Card\(")  # As values.shown writes one that is none of the 52.
_CARD = re.compile(rf"{_ODD_CARD.pattern}|\b(?:\d+|[JQKA])[CDHS]\b")
_NUMBER_OR_ODD_CARD = re.compile(rf"{_ODD_CARD.pattern}|-?\b\d+\b")


def changes_to_the_cards(run: TracedRun, until: int) -> list[Step]:
    """List the lines that changed a card or a list of cards, before the step `until`."""
    found = []
    for step in run.statements:
        is_a_new_list = any(name.startswith("self.") for name in variables_set_by(step.node))
        values = [*step.changed.values(), step.value if is_a_new_list else ""]
        # While a hand is being made, only a change to a card is remarkable.
        sign = _CARD if step.order > run.calls[0].order else _ODD_CARD
        if step.order < until and any(map(sign.search, values)):
            found.append(step)
    return _latest_of_each_line(found)


def origins_of(run: TracedRun, statement: Step) -> list[Step]:
    """List the lines that computed a statement's values, other than the ranks of this hand."""
    found = [statement]
    for step in found:
        for operand in step.operands:
            sources = (one for one in _sources(run, operand) if _has_something_new(run, one))
            found += [one for one in dict.fromkeys(sources) if one not in found]
    return _latest_of_each_line(found[1:])


def _sources(run: TracedRun, expression: Step) -> Iterator[Step]:
    for part in deciding_parts(expression):
        if _has_something_new(run, part):
            yield from part.statements[-1:]  # The `return` of one of the student's functions.
            yield from run.setters(variable_in(part.node), part)[-1:]
            earlier = (step for step in run.statements if step.order < part.order)
            yield from (step for step in earlier if part.identity in step.changed)
        # The value of an index is not shown.
        operands = part.operands[:1] if isinstance(part.node, ast.Subscript) else part.operands
        for operand in operands:
            yield from _sources(run, operand)


def _has_something_new(run: TracedRun, step: Step) -> bool:
    shown = " ".join([step.value, *step.changed.values()])
    return not run.ranks.issuperset(_NUMBER_OR_ODD_CARD.findall(shown))


def _latest_of_each_line(steps: list[Step]) -> list[Step]:
    return list({step.node: step for step in sorted(steps, key=lambda step: step.order)}.values())
