"""Adding a download to those that the folder remembers, and forgetting one."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path

from pokerlab.grading.downloads import submissions
from pokerlab.grading.folder.memory import Memory, SavedDownload
from pokerlab.grading.folder.store import Store
from pokerlab.text import some

_NUMBER = re.compile(r"(?:no\. ?)?([0-9]{1,9})\.?")


def add(
    path: Path,
    site: str | None,
    wanted: Collection[str],
    times: Mapping[str, str],
    memory: Memory,
    store: Store,
) -> str:
    """Remember a download, unless it is known already. Return a note for the teacher, or "".

    `times` is what an export that came with it says of when each student last submitted.
    """
    # A folder with one project is usually meant for `check`, unless there is a class to add it to.
    may_be_one_students = path.is_file() or bool(memory.downloads)

    def read(site_for: Callable[[str], str | None]) -> SavedDownload:
        download, names = submissions.read(
            path, store.out, site_for, store.keep, wanted, may_be_one_students
        )
        content = store.keep(download.to_bytes())
        return SavedDownload(download.name, content, memory.next_number, names, site_for(names))

    def is_same(one: SavedDownload, other: SavedDownload) -> bool:
        if one.content == other.content:
            return True
        same_names = one.names == other.names
        return same_names and store.download(one).identity == store.download(other).identity

    # A download that is given again is read with the same --site as last time.
    sites = {saved.names: saved.site for saved in memory.downloads}
    new = read(lambda names: site or sites.get(names))
    for place, saved in reversed(list(enumerate(memory.downloads))):
        if is_same(saved, new):
            last = memory.downloads[-1]
            if saved is not last and any(
                "" < last.times.get(one, "") < times[one] for one in times
            ):
                break  # Somebody has gone back to their earlier files.
            saved.content = new.content  # This reading may record more than the first one did.
            return (
                ""
                if saved is last
                else f"{new.name} was given before, and stays no. {saved.number}."
            )
        has_another_site = saved.names == new.names and saved.site != new.site
        if has_another_site and is_same(saved, read({saved.names: saved.site}.get)):
            memory.downloads[place] = replace(new, number=saved.number)
            return f"{new.name} is now read as {new.site}."
    memory.downloads.append(new)
    return ""


def forget(what: str, memory: Memory) -> str:
    """Take out the download with this number, or the latest with this name. Return a note."""
    saved = _find(what, memory)
    if saved in memory.forgotten:
        return f"No. {saved.number} is forgotten already."
    memory.downloads.remove(saved)
    memory.forgotten.append(saved)
    return f"Forgot {saved.name} (no. {saved.number})."


def _find(what: str, memory: Memory) -> SavedDownload:
    everything = sorted([*memory.downloads, *memory.forgotten], key=lambda saved: saved.number)
    # A run that stopped may have forgotten one that the teacher still sees in the report. If the
    # command is then repeated, the name must mean that download again, and not the one before it.
    last_shown = memory.reported.downloads if memory.reported else []
    visible = [one for one in everything if one in memory.downloads or one.number in last_shown]
    named = [saved for saved in visible if saved.name in (what, Path(what).name)]
    number = _NUMBER.fullmatch(what)
    numbered = [saved for saved in everything if number and saved.number == int(number[1])]

    if named and numbered and named[-1] is not numbered[0]:
        raise ValueError(
            f"--forget: {what} is both a name and a number. Write no.{numbered[0].number} for that "
            f"number, or no.{named[-1].number} for the download of that name"
        )
    if not named and not numbered:
        known = some([f"{saved.number}. {saved.name}" for saved in reversed(memory.downloads)])
        raise ValueError(
            f"--forget: this folder has no download named {what}. It has: {known or 'none'}"
        )
    return (named or numbered)[-1]
