"""Reading the `same as` rows, each of which gives one sender's work to someone else."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pokerlab.grading.roster.lookup import People, Person, only_match, preferring_students
from pokerlab.grading.roster.overrides import Override
from pokerlab.grading.sites.site import PLAIN

_Gifts = Mapping[Person, Mapping[Person, Override]]  # By sender and receiver: the row.


def apply_same_as(rows: Iterable[Override], people: Sequence[Person]) -> dict[Person, list[Person]]:
    """Add each row to its receiver's rows. Return who ends up with each named sender's work."""
    index = People(people)
    gifts: dict[Person, dict[Person, Override]] = defaultdict(dict)
    for row in rows:
        senders = _senders(row, index)
        receiver = only_match(row, preferring_students(index.find(row.text)), row.text)
        receiver.rows.append(row)
        for sender in senders:
            gifts[sender][receiver] = row
    return {sender: _final_receivers(gifts, [sender]) for sender in gifts}


def _senders(row: Override, index: People) -> list[Person]:
    found = [person for person in index.named_in(row) if person.entry.attempts]
    # If a folder has a student's name, the row is about the folder.
    found = [person for person in found if person.entry.site == PLAIN] or found
    # A Canvas team has an entry for each member who has submitted for it.
    are_teams = all(person.entry.team_members_row for person in found)
    if are_teams and len({person.entry.name for person in found}) == 1:
        return found
    return [only_match(row, found)]


def _final_receivers(gifts: _Gifts, chain: list[Person]) -> list[Person]:
    """Follow the work of the chain's last person: if A gives to B, and B to C, then C has it."""
    found = []
    for receiver, row in gifts[chain[-1]].items():
        keeps_it = receiver not in gifts or receiver in gifts[receiver]
        if keeps_it:
            found.append(receiver)
        elif receiver in chain:
            raise row.error("these `same as` rows go in a circle. For partners, use `with`")
        else:
            found += _final_receivers(gifts, [*chain, receiver])
    return found
