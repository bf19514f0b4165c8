"""A syntax error, as the repair loop meets it. Nothing is run, since nothing can be yet."""

from collections.abc import Iterator, Sequence

from pokerlab.checker.lexer import Statement
from pokerlab.checker.mistakes import search, statements
from pokerlab.checker.mistakes.edits import Edit
from pokerlab.checker.scoring import skipping, small_repairs
from pokerlab.checker.source import Source, Sources

MAX_ERRORS = 100  # A file with more is skipped whole.

# How much each fault counts when two versions of a file are compared. A statement that does not
# parse outweighs a misplaced one, because fixing it may reveal that it is misplaced too.
_MISPLACED = 1
_LACKS_A_COLON = 2
_DOES_NOT_PARSE = 3


class BadSyntax:
    """The first syntax error in a file."""

    def __init__(self, module: str, sources: Sources, edits_so_far: int) -> None:
        self.module, self.sources, self.source = module, sources, sources[module]
        self.statements = statements.split(self.source)
        self.is_hopeless = not self.statements or edits_so_far >= MAX_ERRORS
        self.place = _first_faulty(self.source, self.statements)

    @property
    def key(self) -> object:
        return self.source

    def repairs(self) -> Iterator[Edit]:
        if self.is_hopeless or self.source.length > search.MAX_LINES:
            return
        statement = self.statements[self.place]
        if statement.parses:  # So its depth is what is wrong.
            moves = small_repairs.other_depths(
                self.module, self.source, self.statements, self.place
            )
            yield from sorted(moves, key=self._faults_with)
        else:
            if named := search.in_a_syntax_error(self.module, self.sources, statement):
                yield named
            yield from small_repairs.missing_colon(self.module, self.source, statement)
            yield from small_repairs.keyword_respellings(self.module, self.sources, statement)

    def is_repaired_by(self, edit: Edit) -> bool:
        return self._faults_with(edit) < self._faults(self.source)

    def skip(self) -> Edit:
        if self.is_hopeless:
            return skipping.whole_file(self.module, self.source)
        skips = skipping.of_a_syntax_error(self.module, self.source, self.statements, self.place)
        best = min(skips, key=self._faults_with)
        if self.is_repaired_by(best):
            return best
        return skipping.deletion(self.module, self.source, self.statements[self.place])

    def _faults_with(self, edit: Edit) -> int:
        return self._faults(edit.apply(self.sources)[self.module])

    def _faults(self, source: Source) -> int:
        """Measure how much is wrong with a version of the file."""
        if not source.error:
            return 0
        found = statements.split(source)
        weight = _MISPLACED * len(statements.badly_indented(found))
        for statement in found:
            if statements.lacks_only_a_colon(source, statement):
                weight += _LACKS_A_COLON
            elif not statement.parses:
                weight += _DOES_NOT_PARSE
        if weight:
            return weight
        # Only Python can find what is left, such as a `return` outside a function. It counts
        # until Python's error has moved on to a later statement.
        has_moved_on = (source.error.lineno or 0) > self.statements[self.place].lines[-1]
        return 0 if has_moved_on else _MISPLACED


def _first_faulty(source: Source, found: Sequence[Statement]) -> int:
    """Find a statement that does not parse, or else is misplaced, or else is named by Python."""
    if unparsed := [place for place, statement in enumerate(found) if not statement.parses]:
        return unparsed[0]
    if misplaced := statements.badly_indented(found):
        return misplaced[0]
    line = (source.error and source.error.lineno) or 1
    started = [place for place, statement in enumerate(found) if statement.line <= line]
    return max(started, default=0)
