"""The three repairs besides the table, for errors that Python itself names.

They serve only the score. The student reads Python's own message.
"""

import keyword
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from statistics import mode

from pokerlab.checker.analysis.problems import UNDEFINED
from pokerlab.checker.analysis.style import usual_step
from pokerlab.checker.mistakes import search, statements
from pokerlab.checker.mistakes.edits import Edit, Replacement, new_lines
from pokerlab.checker.mistakes.names import (
    ATTRIBUTES,
    HANDOUT_NAMES,
    MODULES,
    close_matches,
)
from pokerlab.checker.probe.protocol import PLACEHOLDER, Problem
from pokerlab.checker.probe.trees import CALLED_AUTOMATICALLY
from pokerlab.checker.reading import lexer
from pokerlab.checker.reading.lexer import Statement
from pokerlab.checker.reading.source import Source, Sources
from pokerlab.checker.running.jobs import task_of

_CLOSE_TO_A_KEYWORD = 0.5  # Lower than for other names: keywords are short, and few of them fit.


def missing_colon(module: str, source: Source, statement: Statement) -> Iterator[Edit]:
    if statements.lacks_only_a_colon(source, statement):
        last = statement.tokens[-1]
        change = Replacement(last.start if last.text == ";" else last.end, last.end, ":")
        yield Edit(module, statement.line, "a missing colon", new_lines(source, [change]))


def other_depths(
    module: str, source: Source, found: Sequence[Statement], place: int
) -> Iterator[Edit]:
    """Move a misplaced line, or one that may have caused that, the likeliest move first."""
    step = usual_step(found)
    moves = []
    for moved in range(max(0, place - 1), place + 1):
        statement, above = found[moved], found[max(0, moved - 1)]
        natural = above.indent + step if above.opens else above.indent
        for depth in sorted({natural, *(one.indent for one in found)} - {statement.indent}):
            shift = abs(len(depth.expandtabs(4)) - len(statement.indent.expandtabs(4)))
            is_a_whole_step = shift >= len(step.expandtabs(4)) / 2
            moves.append(((is_a_whole_step, depth != natural, shift), statement.line, depth))
    ranked = [(line, depth) for _, line, depth in sorted(moves)]
    for line, depth in [*_method_out_of_line(found, place), *ranked]:
        text = depth + source.lines[line - 1].lstrip()
        yield Edit(module, line, "a line at the wrong depth", {line: text})


def _method_out_of_line(found: Sequence[Statement], place: int) -> Iterator[tuple[int, str]]:
    """Give the line and the right depth of a `def` above, if the other methods are elsewhere."""
    methods = [one for one in found if one.keyword == "def" and _has_self(one)]
    above = [method for method in methods if method.line < found[place].line]
    if above and (usual := mode(method.indent for method in methods)) != above[-1].indent:
        yield above[-1].line, usual


def _has_self(statement: Statement) -> bool:
    return any(token.text == "self" for token in statement.tokens)


def keyword_respellings(module: str, sources: Sources, statement: Statement) -> Iterator[Edit]:
    """In a syntax error, spell an undefined name like a close keyword, if the line then parses."""
    source, names = sources[module], search.names_in(sources)
    for token in statement.tokens:
        if token.kind != "name" or names.is_known(token.text):
            continue
        before = source.text[statement.span.start : token.start]
        after = source.text[token.end : statement.span.stop]
        for word in get_close_matches(
            token.text.lower(), keyword.kwlist, cutoff=_CLOSE_TO_A_KEYWORD
        ):
            if not isinstance(statements.parse_alone(before + word + after), SyntaxError):
                lines = new_lines(source, [Replacement(token.start, token.end, word)])
                yield Edit(module, min(lines), f"`{token.text}` is misspelled", lines)


def respellings(task: str, sources: Sources, problem: Problem) -> Iterator[Edit]:
    """Spell an undefined name like a close one, or the reverse."""
    names, pairs = search.names_in(sources), []
    # Whatever the error, its cause may be a method that Python never calls, such as `_init_`.
    for method in sorted(names.functions - ATTRIBUTES):
        pairs += [(method, right) for right in close_matches(method, CALLED_AUTOMATICALLY)[:1]]
    undefined = UNDEFINED.search(problem.text)
    if undefined and (typed := undefined["name"]) != PLACEHOLDER:
        variables = {*MODULES, *keyword.kwlist, *sources}.union(*map(names.visible, sources))
        for match in close_matches(
            typed, names.attributes if undefined["attribute"] else variables
        ):
            # The rarer spelling is more likely to be the wrong one.
            both_ways = [(typed, match), (match, typed)]
            pairs += sorted(both_ways, key=lambda pair: _uses(pair[0], sources))
    for old, new in pairs:
        # The handout's names are right, so a test file's misspelling cannot change a class.
        if old not in HANDOUT_NAMES:
            yield from _renamings(task, sources, old, new)


def _uses(name: str, sources: Sources) -> int:
    return sum(token.text == name for one in sources.values() for token in lexer.tokens(one.text))


def _renamings(task: str, sources: Sources, old: str, new: str) -> Iterator[Edit]:
    word = re.compile(rf"\b{old}\b")
    for module, source in sources.items():
        if task_of(module) == task and old in source.words:
            code = (one for one in lexer.tokens(source.text) if one.kind == "name" or one.fields)
            changes = [Replacement(one.start, one.end, word.sub(new, one.text)) for one in code]
            if lines := new_lines(source, changes):
                yield Edit(module, min(lines), f"`{old}` is misspelled", lines)
