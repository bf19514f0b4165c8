"""The results folder's memory, in stored format 4. docs/results.md describes it."""

import contextlib
import itertools
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import filelock

from pokerlab.assignment.rubric import Score
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.downloads.submissions import Download, Files, digest

FORMAT = 4
REPORT = "report.html"
_LISTS_OF_DOWNLOADS = ("downloads", "forgotten")
T = TypeVar("T")


@dataclass
class Kept:
    """A download that the teacher gave."""

    name: str
    content: str  # The digest of what was read in it.
    number: int  # Never used again.
    names: str = ""  # The digest of its list of files.
    site: str | None = None  # If --site was given.
    times: dict[str, str] = field(default_factory=dict)  # From an export that came with it.


@dataclass
class Export:
    name: str
    content: str
    column: str
    scale: bool = False
    saved_at: int = 0  # Its file's time, which tells it from a later export with the same bytes.
    origins: dict[str, str] = field(default_factory=dict)  # See origins.py.

    @property
    def identity(self) -> tuple[str, int, str]:
        return self.content, self.saved_at, self.column


@dataclass
class Memory:
    """class.json."""

    downloads: list[Kept] = field(default_factory=list)
    forgotten: list[Kept] = field(default_factory=list)
    settings: str = Assignment().to_json()
    settings_name: str = ""
    export: Export | None = None
    first_grades: dict[str, Score] = field(default_factory=dict)  # In the first export, by id.
    uploaded: dict[str, list[Score]] = field(default_factory=dict)  # By id, the latest last.
    occasions: dict[str, list[str]] = field(default_factory=dict)
    reported: dict[str, Any] = field(default_factory=dict)
    outputs: dict[str, list[str]] = field(default_factory=dict)
    revision: int = 0

    @property
    def next_number(self) -> int:
        return len(self.downloads) + len(self.forgotten) + 1


@contextlib.contextmanager
def locked(out: Path) -> Iterator["Store"]:
    """Keep other runs out of the folder. A run that writes nothing leaves no new folder behind."""
    store = Store(out)
    is_new = not out.exists()
    store.home.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(store.home / "lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise ValueError(f"another run of grade is using {out}; try again when it ends") from None
    try:
        store.clear_scratch()
        yield store
    finally:
        store.clear_scratch()
        is_unused = is_new and all(path.name == "lock" for path in store.home.iterdir())
        lock.release()
        if is_unused:
            with contextlib.suppress(OSError):
                (store.home / "lock").unlink(missing_ok=True)
                store.home.rmdir()
                out.rmdir()


class Store:
    def __init__(self, out: Path) -> None:
        self.out, self.home = out, out / ".pokerlab"
        self._scratch = self.home / "unfinished"
        self._staged: dict[str, Path | None] = {}  # None for an output that is right already.
        self._digests: dict[str, str] = {}
        self.renamed: dict[str, str] = {}  # The name used, for each output that was edited.

    def open(self, migrate: Callable[["Store", int, dict[str, Any] | None], Memory]) -> Memory:
        """Raise ValueError unless the memory can be trusted to know what is in the folder."""
        path, cure = self.home / "class.json", "or grade every download into a new folder"
        if not path.exists() and (self.out / "students").is_dir() and (self.out / REPORT).exists():
            raise ValueError(f"{path} is missing, but results are there. Put it back, {cure}.")
        try:
            saved = json.loads(path.read_bytes()) if path.exists() else None
            version = saved.pop("format") if saved is not None else 1
            if version < FORMAT:
                memory = migrate(self, version, saved)
            elif version == FORMAT:
                assert saved
                export = saved["export"] and Export(**saved["export"])
                lists = {key: [Kept(**one) for one in saved[key]] for key in _LISTS_OF_DOWNLOADS}
                memory = Memory(**saved | lists | {"export": export})
        except (ValueError, LookupError, TypeError, AttributeError, AssertionError):
            raise ValueError(f"{path} is damaged. Put back a copy, {cure}.") from None
        if version > FORMAT:
            raise ValueError(f"{self.out} is in format {version}, which needs a newer pokerlab")
        for name in itertools.takewhile(lambda name: (self.out / name).exists(), _names(REPORT)):
            stamp = re.search(rb'name="revision" content="(\d+)"', read_or_nothing(self.out / name))
            if stamp and int(stamp[1]) > memory.revision:
                raise ValueError(
                    f"{path} is older than {name}, as after a sync that has not finished. Put "
                    f"back the newer one, {cure}."
                )
        return memory

    def commit(self, memory: Memory) -> None:
        self._put("class.json", json.dumps({"format": FORMAT, **asdict(memory)}).encode())

    def _draft(self, content: bytes) -> Path:
        """Every file is written here and then moved, so that a kill leaves none half written."""
        self._scratch.mkdir(parents=True, exist_ok=True)
        path = self._scratch / os.urandom(8).hex()
        path.write_bytes(content)
        return path

    def _put(self, name: str, content: bytes) -> None:
        if read_or_nothing(self.home / name) != content or not content:
            _move(self._draft(content), self.home / name)

    def keep(self, content: bytes) -> str:
        name = digest(content)
        self._put(f"files/{name}", content)
        return name

    def fetch(self, name: str, what: str = "a saved file") -> bytes:
        content = read_or_nothing(self.home / "files" / name)
        if digest(content) != name:
            raise ValueError(f"{what} is missing or damaged in {self.home.name}; give it again")
        return content

    def download(self, kept: Kept) -> Download:
        data = self.fetch(kept.content, f"the download {kept.name}")
        return replace(Download.from_bytes(kept.name, data), number=kept.number, times=kept.times)

    def files(self, files: Files) -> dict[str, tuple[str, bytes]]:
        what = "a file of this download"
        return {module: (name, self.fetch(sha, what)) for module, (name, sha) in files.items()}

    def cached(
        self, key: object, compute: Callable[[], object], read: Callable[[Any], T]
    ) -> tuple[T, bool]:
        """Give a saved value, or else compute and save it; and say whether it was saved."""
        name = f"cache/{digest(key)}.json"
        with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
            return read(json.loads(read_or_nothing(self.home / name))), True
        content = json.dumps(compute()).encode()
        self._put(name, content)
        return read(json.loads(content)), False

    def name_for(self, usual: str, memory: Memory, content: bytes | None = None) -> str:
        """Give the name that an output can have, which is a new one if the old file was edited.

        A new name is noted in `renamed`.
        """
        for name in _names(usual):
            old = read_or_nothing(self.out / name) if (self.out / name).is_file() else None
            is_ours = old is not None and (
                old == content or digest(old) in memory.outputs.get(name, ())
            )
            if name not in self._staged and (is_ours or not os.path.lexists(self.out / name)):
                break
        if name != usual:
            self.renamed[usual] = name
        return name

    def stage(self, usual: str, content: bytes, memory: Memory) -> str:
        """Get an output ready, and return its name."""
        name = self.name_for(usual, memory, content)
        is_right_already = (self.out / name).is_file() and (self.out / name).read_bytes() == content
        self._staged[name] = None if is_right_already else self._draft(content)
        self._digests[name] = digest(content)
        return name

    def publish(self, memory: Memory) -> None:
        """Put the staged outputs in place, and remove those of ours that are no longer due.

        The memory goes first, and knows each file both as it was and as it will be. So whenever
        this is stopped, the next run takes neither for one that the teacher has edited.
        """
        earlier = memory.outputs
        memory.outputs = earlier | {
            n: sorted({*earlier.get(n, ()), d}) for n, d in self._digests.items()
        }
        self.commit(memory)
        for name in earlier.keys() - self._digests.keys():
            path = self.out / name
            if path.is_file() and digest(path.read_bytes()) in earlier[name]:
                path.unlink()
                with contextlib.suppress(OSError):
                    path.parent.rmdir()
        # The report goes first, since its revision is what shows a memory to be too old.
        report = self.renamed.get(REPORT, REPORT)
        for name, draft in sorted(self._staged.items(), key=lambda item: item[0] != report):
            if draft:
                _move(draft, self.out / name)
        memory.outputs = {name: [sha] for name, sha in self._digests.items()}

    def clear_scratch(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)


def _names(usual: str) -> Iterator[str]:
    """Yield report.html, report-2.html, report-3.html and so on."""
    stem, ending = os.path.splitext(usual)
    yield usual
    yield from (f"{stem}-{number}{ending}" for number in itertools.count(2))


def _move(draft: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.replace(target)
    except OSError as error:  # Such as a file that is open in Excel.
        raise OSError(error.errno, error.strerror, str(target)) from None


def read_or_nothing(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, IsADirectoryError):
        return b""
