"""The findings on the files that the tests import, and which file has to wait for which."""

from functools import partial

from pokerlab.assignment.settings import Assignment
from pokerlab.checker.feedback import cards, hands, loading
from pokerlab.checker.feedback.explained import Explained, waiting
from pokerlab.checker.feedback.wording import worded
from pokerlab.checker.judges.cards import judge_card, judge_constants, judge_deck
from pokerlab.checker.judges.hands import judge_hand
from pokerlab.checker.probe.protocol import CLASSES
from pokerlab.checker.reading import roles
from pokerlab.checker.reading.source import Sources
from pokerlab.checker.running.jobs import CLASS_ROLES, task_of
from pokerlab.checker.running.observer import Seen

# What must work before a file can show any fault of its own.
NEEDS = {
    "constants": (),
    "card": (),
    "deck": ("card",),
    "pokerhand": ("card", "constants"),
    "test2a": ("card",),
    "test2b": ("card", "constants", "pokerhand"),
    "test3": CLASS_ROLES,
}


def faults_in_classes(sources: Sources, seen: Seen, assignment: Assignment) -> list[Explained]:
    unloadable = load_faults(sources, seen, assignment)
    faults = list(unloadable.values())
    for role in CLASS_ROLES:
        source = sources.get(seen.job.modules_by_role[role])
        if source is None or role in unloadable:
            continue
        if file := blocking_file(role, sources, seen, faults, assignment):
            if role in assignment.written:
                faults.append(waiting(role, file))
        elif role == "constants":
            faults += worded(role, judge_constants(source, seen, sources), cards.explain_constants)
        elif role == "card":
            faults += worded(role, judge_card(source, seen), partial(cards.explain_card, seen))
        elif role == "deck":
            faults += worded(role, judge_deck(source, seen), partial(cards.explain_deck, seen))
        else:
            faults += hands.explain_all(list(judge_hand(source, seen)), seen, assignment)
    return faults


def load_faults(sources: Sources, seen: Seen, assignment: Assignment) -> dict[str, Explained]:
    """For each file that cannot be imported through a fault of its own, give that fault."""
    modules = [m for m in roles.needed(sources, assignment.files) if task_of(m) == CLASSES]
    found = {m: fault for m in modules if (fault := loading.before_running(m, sources))}
    for module in seen.imports:  # Each comes after the files that it imports.
        is_shown = module in modules and found.keys().isdisjoint(roles.needed(sources, [module]))
        if is_shown and (fault := loading.on_import(module, sources[module], seen)):
            found[module] = fault
    return found


def blocking_file(
    role: str, sources: Sources, classes: Seen, faults: list[Explained], assignment: Assignment
) -> str:
    """Name the file that has to be fixed before a class or a test file can be tried, if any."""
    homes, needs = classes.job.modules_by_role, NEEDS[role]
    used = roles.needed(sources, [homes.get(one, one) for one in (role, *needs)])
    unloadable = load_faults(sources, classes, assignment)
    blocked = [module for module in used if module in unloadable]
    blocked += [fault.module for fault in faults if fault.blocks and fault.module in needs]
    if "card" in needs and homes["card"] not in sources:
        blocked.append("card")
    return file_of(blocked[0], sources, classes) if blocked else ""


def file_of(module: str, sources: Sources, seen: Seen) -> str:
    home = module if module in sources else seen.job.modules_by_role.get(module, module)
    return sources[home].name if home in sources else f"{home}.py"
