"""Which line of a gradebook is whose. In any doubt, it is nobody's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from pokerlab.grading.gradebooks import Gradebook, Person
from pokerlab.grading.names import may_be
from pokerlab.grading.records import Record
from pokerlab.grading.sites import PLAIN
from pokerlab.text import some, words_of


@dataclass
class Matching:
    """Students are known by their places in the list."""

    people: dict[int, Person] = field(default_factory=dict)
    doubts: dict[int, str] = field(default_factory=dict)
    groups: set[int] = field(default_factory=set)
    absent: list[Person] = field(default_factory=list)
    unclaimed: bool = False  # There is work that may be theirs.


def _name_key(name: str) -> str:
    """Sites differ on which of the two names comes first."""
    return " ".join(sorted(words_of(name)))


def match(book: Gradebook, records: Sequence[Record]) -> Matching:
    sites = {record.site for record in records}
    if not sites & {book.site, PLAIN, ""}:
        raise ValueError(f"{book.name} is from {book.site}, but the class is from {min(sites)}")
    by_id, by_alias, by_name = defaultdict(list), defaultdict(list), defaultdict(list)
    for person in book.people:
        by_id[person.id.casefold()].append(person)
        for alias in {alias.casefold() for alias in (person.id, *person.aliases)} - {""}:
            by_alias[alias].append(person)
        if key := _name_key(person.name):
            by_name[key].append(person)

    numbered = any(record.number.casefold() in by_alias for record in records)
    advice = (
        "" if by_name or book.site != "Brightspace" else "; export it with first and last names"
    )

    def candidates(record: Record) -> list[Person]:
        if record.site == PLAIN or not record.id:
            both = by_name[_name_key(record.name)] + by_alias[record.name.casefold()]
            return list(dict.fromkeys(both))
        if record.site not in ("", book.site):
            return []
        if book.site == "Brightspace":  # The number that starts its names is in no gradebook.
            if record.number and numbered:
                return by_alias[record.number.casefold()]
            return by_name[_name_key(record.name)]
        if book.site == "Blackboard" and not by_id[record.id.casefold()]:
            # With no receipt, it is not known where the assignment's name ends.
            unsure = record.name == record.id
            return [p for p in book.people if unsure and record.key.endswith(f"_{p.id}")]
        return by_id[record.id.casefold()]

    result, claims, mentioned = Matching(), defaultdict(list), set()
    for place, record in enumerate(records):
        found = candidates(record)
        if not found:
            result.doubts[place] = f"nobody in it matches{advice}"
            result.unclaimed = True
        elif len(found) > 1:
            lines = some([str(person.row.number) for person in found])
            result.doubts[place] = f"it could be any of lines {lines}"
        elif _is_group(record, found[0], book.site):
            result.groups.add(place)
            result.unclaimed = True
            result.doubts[place] = (
                f"this may be a group, as the number is {found[0].name or 'a participant'}'s"
            )
        else:
            claims[found[0]].append(place)
        if book.site != "Moodle" or place not in result.groups:
            mentioned.update(found)
    for person, places in claims.items():
        line = person.row.number
        readable = [place for place in places if not records[place].unread]
        if len(places) == 1:
            result.people[places[0]] = person
        elif [records[place].site for place in readable] == [PLAIN]:  # Sent again, by mail.
            result.people[readable[0]] = person
            why = f"line {line} is filled from {records[readable[0]].download} instead"
            result.doubts |= {place: why for place in places if place not in readable}
        else:
            result.doubts |= dict.fromkeys(places, f"{len(places)} rows match its line {line}")
    result.absent = [p for p in book.people if p not in mentioned and p.name != "Student, Test"]
    return result


def _is_group(record: Record, person: Person, site: str) -> bool:
    """A group comes under its own name, with a number that is also some one person's."""
    if site not in ("Canvas", "Moodle") or record.site == PLAIN or not record.id:
        return False
    hidden = "".join(words_of(record.name)) == "".join(words_of(person.anonymous))
    return not (hidden or any(may_be(record.name, name) for name in (person.name, *person.aliases)))
