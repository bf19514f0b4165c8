"""Adding a download to those that the folder remembers, and forgetting one."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pokerlab.grading.downloads import submissions as hand_ins
from pokerlab.grading.folder.store import Kept, Memory, Store
from pokerlab.text import some

_NUMBER = re.compile(r"(?:no\. ?)?([0-9]{1,9})\.?")


def add(path: Path, site: str | None, wanted: Collection[str], memory: Memory, store: Store) -> str:
    """Return a note, if there is something to say."""
    # A folder of one project is more often meant for `check`, unless there is a class to add it to.
    may_be_one_students = path.is_file() or bool(memory.downloads)

    def read(site_for: Callable[[str], str | None]) -> Kept:
        download, names = hand_ins.read(
            path, store.out, site_for, store.keep, wanted, may_be_one_students
        )
        content = store.keep(download.to_bytes())
        return Kept(download.name, content, memory.next_number, names, site_for(names))

    def is_same(one: Kept, other: Kept) -> bool:
        if one.content == other.content:
            return True
        # Another release may word its remarks on the same files otherwise.
        same_names = one.names == other.names
        return same_names and store.download(one).identity == store.download(other).identity

    # A download that is given again is read as it was last time.
    sites = {kept.names: kept.site for kept in memory.downloads}
    new = read(lambda names: site or sites.get(names))
    for place, kept in enumerate(memory.downloads):
        if is_same(kept, new):
            is_last = kept is memory.downloads[-1]
            return "" if is_last else f"{new.name} was given before, and stays no. {kept.number}."
        is_read_anew = kept.names == new.names and kept.site != new.site
        if is_read_anew and is_same(kept, read({kept.names: kept.site}.get)):
            memory.downloads[place] = replace(new, number=kept.number)
            return f"{new.name} is now read as {new.site}."
    memory.downloads.append(new)
    return ""


class Forgotten(NamedTuple):
    note: str
    doubt: str = ""  # Why it may not have been meant.


def forget(what: str, memory: Memory) -> Forgotten:
    """Take out a download, by name or number."""
    named = [kept for kept in memory.downloads if kept.name in (what, Path(what).name)]
    number = int(found[1]) if (found := _NUMBER.fullmatch(what)) else 0
    is_a_number = 0 < number < memory.next_number
    if named and is_a_number and named[-1].number != number:
        raise ValueError(
            f"--forget: {what} is both a name and a number. Write no.{number} for that number, or "
            f"no.{named[-1].number} for the download of that name"
        )
    if is_a_number and any(kept.number == number for kept in memory.forgotten):
        return Forgotten(f"No. {number} is forgotten already.")
    if not (chosen := named[-1:] or [kept for kept in memory.downloads if kept.number == number]):
        known = some([f"{kept.number}. {kept.name}" for kept in reversed(memory.downloads)])
        raise ValueError(
            f"--forget: this folder has no download named {what}. It has: {known or 'none'}"
        )

    (kept,) = chosen
    later = [one for one in memory.forgotten if one.name == kept.name and one.number > kept.number]
    memory.downloads.remove(kept)
    memory.forgotten.append(kept)
    doubt = ""
    if later and not is_a_number and memory.downloads:
        doubt = (
            f"No. {later[-1].number}, also named {kept.name}, was forgotten before, so this took "
            f"out no. {kept.number}. If the command was only repeated, give that download again."
        )
    return Forgotten(f"Forgot {kept.name} (no. {kept.number}).", doubt)
