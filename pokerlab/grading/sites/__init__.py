"""How each course site names the files in a download, and the feedback that it takes back."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from statistics import median

from pokerlab.checker.submission import ARCHIVE, PYTHON, module_of
from pokerlab.grading.names import is_generic
from pokerlab.grading.tree import Item
from pokerlab.text import decode

PLAIN = "plain"


@dataclass(frozen=True)
class Owner:
    """What one name in a download says."""

    name: str
    id: str
    key: str  # The same for this student in every download.
    rest: str | None  # The student's own name for the file; None for the site's receipt.
    reply: str = ""  # The name in feedback.zip that reaches this student.
    sent: str = ""  # As 2026-09-24 21:26, if the site says when.
    order: int = 0  # The site's number for the file.
    late: bool = False
    number: str = ""  # A student number, where the site's own id is not the gradebook's.
    sure: bool = True  # False if a person may well have chosen a name like this.


Reader = Callable[[list[Item]], dict[Item, Owner]]


def _matching(pattern: str, items: Iterable[Item]) -> dict[Item, re.Match[str]]:
    return {i: found for i in items if (found := re.fullmatch(pattern, i.name[:500], re.DOTALL))}


def _moodle(items: list[Item]) -> dict[Item, Owner]:
    owners = {}
    for item, found in _matching(r"(.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?", items).items():
        name, number, rest = found.groups("")
        # Moodle looks for the number after the first underscore.
        reply = f"{name.replace('_', ' ')}_{number}_assignsubmission_file/feedback.txt"
        owners[item] = Owner(name, number, number, rest, reply)
    return owners


_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


def moment(text: str) -> str:
    """Read a date and time in English, or give "".

    >>> moment("Sep 24, 2026 926 PM"), moment("Thursday, 1 October 2026, 12:05 AM")
    ('2026-09-24 21:26', '2026-10-01 00:05')
    """
    when = re.fullmatch(
        r"(?:[a-z]+day, )?(?:(\d\d?) )?([a-z]{3})[a-z.]*,? (?:(\d\d?),? )?(\d{4}),? "
        r"(\d\d?)[:_]?(\d\d)\s?(?:([ap])\.?m\.?)?",
        text.lower(),
    )
    if not when or when[2] not in _MONTHS:
        return ""
    hour = int(when[5]) % 12 + 12 * (when[7] == "p") if when[7] else int(when[5])
    month, day = _MONTHS.index(when[2]) + 1, int(when[1] or when[3] or 0)
    return f"{when[4]}-{month:02}-{day:02} {hour:02}:{when[6]}"


def _brightspace(items: list[Item]) -> dict[Item, Owner]:
    pattern = (
        r"(?P<upload>(?P<key>(?P<id>\d+)-\d+) - (?:(?P<number>[A-Za-z]*\d{4,}\w*) - )?"
        r"(?P<name>.+?) ?- (?P<date>(?:(?!- ).)*\d{4}.*?))(?: - (?P<rest>.+))?"
    )
    return {
        item: Owner(
            found["name"],
            found["id"],
            found["key"],
            rest=found["rest"] or "",
            reply=f"{ARCHIVE.sub('', found['upload'])}/feedback.txt",
            sent=moment(ARCHIVE.sub("", found["date"])),
            number=found["number"] or "",
        )
        for item, found in _matching(pattern, items).items()
    }


def _blackboard(items: list[Item]) -> dict[Item, Owner]:
    """A name starts assignment_username, and either half may have underscores of its own."""
    pattern = r"(.+?_.+?)_[^\W\d_]+_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:_(.+)|(\.txt)|)"
    names = _matching(pattern, items)
    receipts = {}
    for item, found in names.items():
        person = found[5] and re.match(r"[^:：\n]+[:：] ?(.+) \((.+)\)", _start_of(item))
        if person and found[1].endswith(f"_{person[2]}"):
            receipts[found[1]] = person[1], person[2]
    columns = zip(*(found[1].split("_")[:-1] for found in names.values()), strict=False)
    titles = [stem.removesuffix(f"_{username}") for stem, (_, username) in receipts.items()]
    titles.append("_".join(words[0] for words in takewhile(lambda w: len(set(w)) == 1, columns)))

    owners = {}
    for item, found in names.items():
        stem = found[1]
        username = next((stem[len(t) + 1 :] for t in titles if stem.startswith(f"{t}_")), stem)
        name, username = receipts.get(stem, (username, username))
        sent = f"{found[2]} {found[3].replace('-', ':')}"
        owners[item] = Owner(name, username, stem, None if found[5] else found[4] or "", sent=sent)
    return owners


def _start_of(item: Item) -> str:
    try:
        return decode(item.entries[0].read(500)) if item.entries[0].open else ""
    except ValueError:
        return ""


_CANVAS = re.compile(
    r"(?P<late>(?:LATE|(?<=_)late)_)?(?P<id>anon_[^\W_]+|[1-9]\d{0,19})_(?:question_\d+_)?"
    r"(?:(?P<file>[1-9]\d{0,19})_(?P<rest>.+)|(?P<entry>(?:text|link)\.html)$)",
    re.DOTALL,
)
# Canvas renames a file that was uploaded before: card-1.py, or card-<uuid>.py.
_RENAMED = re.compile(r"(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}){1,5}(?=\.\w+$)")


def _readings(name: str) -> list[re.Match[str]]:
    """Both a student's name and a file's may hold numbers, so the two ids may be anywhere."""
    if quiz := re.search(r"[1-9]\d*_question_\d+_\d+_", name):
        starts = [quiz.start()]
    else:
        starts = [0, *(underscore.end() for underscore in re.finditer("_", name))]
    found = [reading for start in starts if (reading := _CANVAS.match(name, start))]
    marked = found and (found[0]["late"] or found[0]["id"].startswith("anon"))
    return found[:1] if marked else found


def _canvas(items: list[Item]) -> dict[Item, Owner]:
    readings = {item: found for item in items if (found := _readings(item.name[:500]))}
    clear = [found[0] for found in readings.values() if len(found) == 1 and found[0]["file"]]
    usual = {part: median(len(r[part]) for r in clear) for part in ("id", "file") if clear}

    def likelihood(reading: re.Match[str]) -> tuple[object, ...]:
        lengths = {part: len(reading[part] or "") for part in ("id", "file")}
        # A class's files were numbered in the same weeks, and its students over the years.
        oddness = sum(abs(lengths[p] - n) * (2 if p == "file" else 1) for p, n in usual.items())
        oddness += 2 * bool(re.search(r"_\d{3,}_$", reading.string[: reading.start()]))
        known = bool(module_of(reading["rest"] or "")) or bool(reading["entry"])
        return known, reading.start() > 0, -oddness, min(4, *lengths.values())

    owners = {}
    for item, found in readings.items():
        reading = max(found, key=likelihood) if found[1:] else found[0]
        name, person = item.name[: reading.start()].removesuffix("_"), reading["id"]
        rest = reading["rest"] or reading["entry"]
        plain = _RENAMED.sub("", rest)
        if PYTHON.search(rest) and (module_of(plain) or not module_of(rest)):
            rest = plain
        # Canvas takes bare numbers for the ids, and shows feedback as the type of file it answers.
        label = re.sub(r"^(?=\d+$)", "n", re.sub(r"_(?=\d)|(?<=\d)_", "", name))
        kind = "zip" if item.is_folder else rest.lower().rpartition(".")[2].replace("py", "txt")
        reply = f"{label}_{person}_{reading['file']}_feedback.{kind}".lstrip("_")
        owners[item] = Owner(
            name or "anonymous",
            person,
            person,
            rest,
            reply if kind in ("txt", "zip") else "",
            order=int(reading["file"] or 0),
            late=bool(reading["late"]),
        )
    return _weighed(owners)


def _weighed(owners: Mapping[Item, Owner]) -> dict[Item, Owner]:
    """Doubt names like CS_101_11_ann.zip, in which the student follows the numbers."""
    names = defaultdict(set)
    personal = defaultdict(set)  # By name and id, and by name alone: endings that may be people.
    repeats: Counter[object] = Counter()
    for item, owner in owners.items():
        names[owner.id].add(owner.name)
        rest = _RENAMED.sub("", owner.rest or "")
        ending = ARCHIVE.sub("", rest) if item.is_bundle else rest.rpartition("_pokerhand.py")[0]
        if ending and not owner.id.startswith("anon") and not is_generic(ending, owner.name):
            personal[owner.name, owner.id].add(ending)
            personal[owner.name, ""].add(ending)
        repeats[owner.id, owner.rest] += item.is_bundle

    weighed = {}
    for item, owner in owners.items():
        endings = personal[owner.name, owner.id]
        unlike = bool(endings) and (
            item.is_folder or owner.name != owner.name.lower() or is_generic(owner.name)
        )
        # Canvas never gives one student two files of one name. Rather split than merge.
        if repeats[owner.id, owner.rest] > 1 or (unlike and len(endings) > 1):
            continue
        shared = len(names[owner.id]) > 1
        if item.is_bundle:
            dated = re.match(r"20\d\d_\d\d?_\d\d?_", item.name)
            varied = endings and len(personal[owner.name, ""]) > 1
            sure = not (dated or unlike or varied or shared)
        else:  # Cameras and logs also put numbers between underscores.
            sure = bool(item.module) or item.name.endswith(".html")
        key = f"{owner.id} {owner.name}" if shared else owner.id
        weighed[item] = replace(owner, sure=sure, key=key)
    return weighed


# To add a site, write a function like those above and list it here.
SITES: dict[str, Reader] = {
    "Moodle": _moodle,
    "Brightspace": _brightspace,
    "Blackboard": _blackboard,
    "Canvas": _canvas,
}


def decide(items: list[Item], told: str | None) -> tuple[str, dict[Item, Owner]]:
    """Choose the site that accounts for the most students here; give the names that it reads."""
    if told:
        return told, SITES[told](items) if told in SITES else {}
    readings = {site: read(items) for site, read in SITES.items()}
    votes = {
        site: len({o.key for o in owners.values() if o.sure}) for site, owners in readings.items()
    }
    site = max(votes, key=lambda site: votes[site])
    owners = readings[site]
    others = [item for item in items if item not in owners]
    against = sum(item.is_bundle and not is_generic(item.name) for item in others)
    against += 2 * any(item.module == "pokerhand" for item in others)
    against += len(
        {owner.key for item, owner in owners.items() if item.is_bundle and not owner.sure}
    )
    # With nothing to say otherwise, even a name that tells little is believed.
    alone = owners and not any(item.is_bundle or item.module for item in items)
    return (site, owners) if votes[site] >= max(against, 1) or alone else (PLAIN, {})
