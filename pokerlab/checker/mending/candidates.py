"""The edits worth trying on a file that Python can read."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from pokerlab.checker.judges.verdict import Crash
from pokerlab.checker.mending import indents, oddities, punctuation, spelling, syntax
from pokerlab.checker.mistakes import missing
from pokerlab.checker.mistakes import table as named
from pokerlab.checker.mistakes.edits import Edit, Way, least_doubtful
from pokerlab.checker.mistakes.names import Names, bound_by
from pokerlab.checker.mistakes.patterns import Scene
from pokerlab.checker.source import Sources

_MOST = 12  # Edits of one kind in one file.


def _scene(module: str, sources: Sources) -> Scene:
    names = Names({other: source.nodes for other, source in sources.items()})
    return Scene(module, sources, names, sources[module].statements)


def _sound(edits: list[Edit], sources: Sources) -> list[Edit]:
    """Keep the edits that Python can read, and that leave nothing odd behind."""
    found = []
    for edit in edits:
        old, new = sources[edit.module], edit.apply(sources)[edit.module]
        on_its_line = (node for node in new.nodes if getattr(node, "lineno", 0) == edit.line)
        is_odd = edit.literal and any(map(oddities.is_odd, on_its_line))
        if not (new.error or is_odd) and oddities.count(new.nodes) <= oddities.count(old.nodes):
            found.append(replace(edit, made_on=old.lines))
    return least_doubtful(found)


def anywhere(module: str, sources: Sources) -> list[list[Edit]]:
    """List the readings of each mistake that shows in the text alone.

    Each is looked for with the first reading of those before it made.
    """
    scene = _scene(module, sources)
    if scene.source.length > syntax.MAX_LINES:
        return []
    finders: list[Callable[[Scene], Iterator[list[Edit]]]] = [
        _misplaced,
        lambda scene: (mistake.edits(scene) for mistake in named.ANYWHERE),
        lambda scene: ([edit] for edit in missing.imports(scene)),
        spelling.loose_words,
        _odd_statements,
        lambda scene: ([edit] for edit in missing.calls(scene)),
    ]
    found, guessed = [], set()
    for find in finders:
        for _ in range(_MOST):
            readings = filter(None, (_sound(edits, scene.sources) for edits in find(scene)))
            # A line that has had one near miss mended gets no second guess.
            fresh = (e for e in readings if e[0].way is Way.NAMED or e[0].line not in guessed)
            if not (edits := next(fresh, None)):
                break
            guessed.update([edits[0].line] if edits[0].way is not Way.NAMED else [])
            found.append(edits)
            scene = _scene(module, edits[0].apply(scene.sources))
    return found


def _misplaced(scene: Scene) -> Iterator[list[Edit]]:
    """A method outside its class or within another, or a method's line at the class's depth."""
    lines = {node.lineno for parent in scene.source.nodes for node in oddities.misplaced(parent)}
    for place, statement in enumerate(scene.statements):
        if statement.line in lines:
            moves = indents.edits(scene.module, scene.source, scene.statements, place, reach=0)
            yield [move for move in moves if _is_less_odd(move, scene)]


def _is_less_odd(edit: Edit, scene: Scene) -> bool:
    after = edit.apply(scene.sources)[scene.module]
    return oddities.count(after.nodes) < oddities.count(scene.source.nodes)


def _odd_statements(scene: Scene) -> Iterator[list[Edit]]:
    for statement in scene.statements:
        yield list(punctuation.edits(scene.module, scene.source, statement, scene.names))


def at_crash(sources: Sources, crash: Crash) -> list[Edit]:
    """List the readings of the statements that were running, in the file that is being judged."""
    module = crash.module_in(sources)
    scene = _scene(module, sources)
    if crash.problem.kind != "error" or scene.source.length > syntax.MAX_LINES:
        return []
    lines = [place.line for place in crash.problem.stack if place.file == crash.file]
    edits = []
    for place, statement in enumerate(scene.statements):
        if any(line in statement.lines for line in lines):
            here = Scene(module, sources, scene.names, [statement])
            edits += [edit for mistake in named.FAILING for edit in mistake.edits(here)]
        if lines and lines[0] in statement.lines:
            edits += _of_blamed_word(scene, place, crash.problem.text)
    return _sound(edits, sources)


def _of_blamed_word(scene: Scene, place: int, complaint: str) -> list[Edit]:
    if attribute := re.match(r"AttributeError: .* attribute '(\w+)'", complaint):
        return spelling.missing_attribute(scene, attribute[1])
    name = re.match(r"NameError: name '(\w+)'", complaint)
    if name and (readings := spelling.missing_name(scene, name[1])):
        return readings
    if not (name and place):
        return []
    # The name may be known in the function just above, which the line has slipped out of.
    end = scene.statements[place - 1].lines[-1]
    above = [
        n for n in scene.source.nodes if isinstance(n, ast.FunctionDef) and n.end_lineno == end
    ]
    if not any(name[1] in bound_by(inner) for function in above for inner in ast.walk(function)):
        return []
    moves = indents.edits(scene.module, scene.source, scene.statements, place, reach=0)
    return [m for m in moves if len(m.lines[m.line]) > len(scene.source.lines[m.line - 1])]
