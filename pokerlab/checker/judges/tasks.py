"""Calling the judges that one run gives evidence to."""

from collections.abc import Iterator

from pokerlab.assignment.rubric import WRITTEN
from pokerlab.checker.judges.cards import judge_card, judge_constants, judge_deck
from pokerlab.checker.judges.faults import Fault, FaultKind
from pokerlab.checker.judges.hands import judge_hand
from pokerlab.checker.judges.running import judge_import, no_file
from pokerlab.checker.judges.script import judge_script
from pokerlab.checker.judges.unit_tests import judge_unit_tests
from pokerlab.checker.probe.protocol import CLASSES
from pokerlab.checker.reading.source import Sources
from pokerlab.checker.running.observer import Seen


def faults_in(sources: Sources, seen: Seen) -> list[Fault]:
    task = seen.job.task
    if task == CLASSES:
        return [*_judge_classes(sources, seen), *_judge_other_files(sources, seen)]
    judge = judge_script if task == "test3" else judge_unit_tests
    return list(judge(sources[task], seen))


def _judge_classes(sources: Sources, seen: Seen) -> Iterator[Fault]:
    for part, judge in {"card": judge_card, "pokerhand": judge_hand}.items():
        home = seen.job.modules_by_role[part]
        if home not in sources:
            yield no_file(part, part)
        elif sources[home].error:
            yield Fault(FaultKind.SYNTAX_ERROR, part, sources[home])
        else:
            if part in (home, "pokerhand"):  # Otherwise another part pays for that file.
                yield from judge_import(part, sources[home], seen.imports.get(home, []))
            yield from judge(sources[home], seen)


def _judge_other_files(sources: Sources, seen: Seen) -> Iterator[Fault]:
    """With no Card, only the constants can be expected to work."""
    has_a_card = seen.card and seen.card.found
    others = seen.imports.keys() - {*WRITTEN, seen.job.modules_by_role["pokerhand"]}
    for module, source in sources.items():
        if module not in others or not (has_a_card or module == "constants"):
            continue
        if seen.imports[module]:
            yield from judge_import("submission", source, seen.imports[module])
        elif module == "deck":
            yield from judge_deck(source, seen)
        elif module == "constants":
            yield from judge_constants(source, seen, sources)
