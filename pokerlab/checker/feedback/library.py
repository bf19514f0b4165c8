"""The findings on the files that the tests import. Each waits for those that it depends on."""

from functools import partial

from pokerlab.assignment.settings import Assignment
from pokerlab.checker import roles
from pokerlab.checker.feedback import cards, hands, loading
from pokerlab.checker.feedback.explained import Explained, waiting
from pokerlab.checker.feedback.wording import worded
from pokerlab.checker.jobs import task_of
from pokerlab.checker.judges.cards import judge_card, judge_constants, judge_deck
from pokerlab.checker.judges.hands import judge_hand
from pokerlab.checker.observer import Seen
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.source import Sources

# In the order in which they are checked, each with what must work first.
_NEEDS = {"constants": (), "card": (), "deck": ("card",), "pokerhand": ("card", "constants")}


def library_faults(sources: Sources, seen: Seen, assignment: Assignment) -> list[Explained]:
    unloadable = load_faults(sources, seen, assignment)
    faults = list(unloadable.values())
    for role in _NEEDS:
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
    modules = [m for m in roles.needed(sources, assignment.files) if task_of(m) == LIBRARY]
    found = {m: fault for m in modules if (fault := loading.before_running(m, sources))}
    for module in seen.imports:  # Each comes after the files that it imports.
        is_hidden = not found.keys().isdisjoint(roles.needed(sources, [module]))
        if module not in modules or is_hidden:
            continue
        if fault := loading.on_import(module, sources[module], seen):
            found[module] = fault
    return found


def blocking_file(
    role: str, sources: Sources, seen: Seen, faults: list[Explained], assignment: Assignment
) -> str:
    """Name the file that has to be fixed before a class can be tried, if there is one."""
    modules_by_role, needs = seen.job.modules_by_role, _NEEDS[role]
    unloadable = load_faults(sources, seen, assignment)
    used = roles.needed(
        sources, [modules_by_role[role], *(modules_by_role[need] for need in needs)]
    )
    blocked = [module for module in used if module in unloadable]
    blocked += [fault.module for fault in faults if fault.blocks and fault.module in needs]
    if "card" in needs and modules_by_role["card"] not in sources:
        blocked.append("card")
    return file_of(blocked[0], sources, seen) if blocked else ""


def file_of(module: str, sources: Sources, seen: Seen) -> str:
    home = module if module in sources else seen.job.modules_by_role.get(module, module)
    return sources[home].name if home in sources else f"{home}.py"
