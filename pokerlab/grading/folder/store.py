"""The results folder on disk: its lock, memory, saved files, cache and outputs."""

import contextlib
import itertools
import json
import os
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, TypeVar

import filelock

from pokerlab.grading.common.hashing import digest
from pokerlab.grading.downloads.submissions import Download, Files
from pokerlab.grading.folder.memory import FORMAT, Memory, SavedDownload

REPORT = "report.html"
UPLOAD = "upload"
_UPLOAD_SECTION = re.compile(rb"<!--upload-->.*<!--/upload-->", re.DOTALL)  # In the report.
_NO_UPLOAD = b"<p>Nothing: a later run of grade did not finish. Run it again.</p>"
T = TypeVar("T")
# Takes the store, an older format's number and its class.json, if it has one.
Migration = Callable[["Store", int, dict[str, Any] | None], Memory]


@contextlib.contextmanager
def locked(out: Path) -> Iterator["Store"]:
    """Keep other runs out of the folder. A run that saves nothing leaves no new folder behind."""
    store = Store(out)
    is_new = not out.exists()
    with _explained(out, "cannot write to this folder"):
        store.home.mkdir(parents=True, exist_ok=True)
        (store.home / "lock").open("ab").close()  # Or the disk's locks would get the blame.
    # The library's fallback would take a lock file left by a killed run for a run in progress.
    lock = filelock.FileLock(store.home / "lock", fallback_to_soft=False)
    with _explained(out, "cannot lock this folder; use one on a local disk"):
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            message = f"another run of grade is using {out}; try again when it ends"
            raise ValueError(message) from None
    try:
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


@contextlib.contextmanager
def _explained(path: Path, problem: str) -> Iterator[None]:
    """Make an OSError name a path that the teacher knows, and say what could not be done."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, f"{problem} ({error.strerror or error})", str(path)) from None


class Store:
    def __init__(self, out: Path) -> None:
        self.out, self.home = out, out / ".pokerlab"
        self._scratch = self.home / "unfinished"
        self._staged: dict[str, Path | None] = {}  # None for an output that is up to date.
        self._digests: dict[str, str] = {}
        self.renamed: dict[str, str] = {}  # The new name of each output that the teacher edited.

    # The memory.

    def open(self, migrate: Migration) -> Memory:
        """Read class.json. Raise ValueError if it cannot be trusted to describe the folder."""
        path, advice = self.home / "class.json", "or grade every download into a new folder"
        if not path.exists() and (self.out / "students").is_dir() and (self.out / REPORT).exists():
            raise ValueError(f"{path} is missing, but results are there. Put it back, {advice}.")
        try:
            saved = json.loads(path.read_bytes()) if path.exists() else None
            version = saved.pop("format") if saved is not None else 1
            if version < FORMAT:
                memory = migrate(self, version, saved)
            elif version == FORMAT:
                memory = Memory.from_saved(saved or {})
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ValueError(f"{path} is damaged. Put back a copy, {advice}.") from None
        if version > FORMAT:
            raise ValueError(f"{self.out} is in format {version}, which needs a newer pokerlab")
        for name in itertools.takewhile(lambda name: (self.out / name).exists(), _names(REPORT)):
            stamp = re.search(rb'name="revision" content="(\d+)"', read_or_nothing(self.out / name))
            if stamp and int(stamp[1]) > memory.revision:
                raise ValueError(
                    f"{path} is older than {name}, as after a sync that has not finished. Put "
                    f"back the newer one, {advice}."
                )
        return memory

    def commit(self, memory: Memory) -> None:
        self._put("class.json", json.dumps({"format": FORMAT, **asdict(memory)}).encode())

    # Saved files, which are named by their digests, and the cache.

    def keep(self, content: bytes) -> str:
        name = digest(content)
        self._put(f"files/{name}", content)
        return name

    def fetch(self, name: str, what: str = "a saved file") -> bytes:
        content = read_or_nothing(self.home / "files" / name)
        if digest(content) != name:
            raise ValueError(f"{what} is missing or damaged in {self.home.name}; give it again")
        return content

    def download(self, saved: SavedDownload) -> Download:
        """Raise ValueError if any of its files is damaged, so that no later stage meets one."""
        what = f"download no. {saved.number}, {saved.name},"
        download = Download.from_bytes(saved.name, self.fetch(saved.content, what))
        for submission in download.submissions:
            taken = [sha for _, sha in submission.files.values()]
            for sha in filter(None, [*taken, *submission.left_out.values()]):
                self.fetch(sha, f"a file of {what}")
        late_ids = set(saved.late_ids)
        return replace(download, number=saved.number, times=saved.times, late_ids=late_ids)

    def files(self, files: Files) -> dict[str, tuple[str, bytes]]:
        return {module: (name, self.fetch(sha)) for module, (name, sha) in files.items()}

    def cached(
        self, key: object, compute: Callable[[], object], read: Callable[[Any], T]
    ) -> tuple[T, bool]:
        """Return a saved value, or compute and save it. Also say whether it was already saved.

        `read` rebuilds the value from its JSON. If it raises ValueError, it is computed again.
        """
        name = f"cache/{digest(key)}.json"
        with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
            return read(json.loads(read_or_nothing(self.home / name))), True
        content = json.dumps(compute()).encode()
        self._put(name, content)
        return read(json.loads(content)), False

    # Outputs. They are staged one by one, and then published together.

    def name_for(self, usual: str, memory: Memory, content: bytes | None = None) -> str:
        """Return the name for an output: the usual one, unless the teacher edited that file."""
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
        """Get an output ready to publish, and return its name."""
        name = self.name_for(usual, memory, content)
        is_up_to_date = (self.out / name).is_file() and (self.out / name).read_bytes() == content
        self._staged[name] = None if is_up_to_date else self._draft(content)
        self._digests[name] = digest(content)
        return name

    def publish(self, memory: Memory) -> None:
        """Put the staged outputs in place, and remove our earlier ones that were not staged.

        The memory is saved first, with each file's old and new digest. So wherever this is
        stopped, the next run mistakes neither version for one that the teacher has edited.
        """
        earlier = memory.outputs
        memory.outputs = earlier | {
            name: sorted({*earlier.get(name, ()), sha}) for name, sha in self._digests.items()
        }
        self.commit(memory)
        for name in earlier.keys() - self._digests.keys():
            self._remove_unless_edited(name, memory)
        # The report goes first, since its revision is what shows a memory to be too old. The
        # upload goes last, so that a run which stops before then leaves nothing to import.
        report = self.renamed.get(REPORT, REPORT)
        for name in sorted(self._staged, key=lambda name: (name != report, _is_upload(name))):
            if draft := self._staged[name]:
                _move(draft, self.out / name)
        memory.outputs = {name: [sha] for name, sha in self._digests.items()}

    def withdraw_upload(self, memory: Memory) -> None:
        """Remove our files from upload/, and what the report says of them."""
        for name in filter(_is_upload, memory.outputs):
            self._remove_unless_edited(name, memory)
        name = self.name_for(REPORT, memory)
        report, had_section = _UPLOAD_SECTION.subn(_NO_UPLOAD, read_or_nothing(self.out / name))
        if had_section:
            memory.outputs[name].append(digest(report))  # Or it would count as the teacher's edit.
            self.commit(memory)
            _move(self._draft(report), self.out / name)

    def _remove_unless_edited(self, name: str, memory: Memory) -> None:
        path = self.out / name
        if path.is_file() and digest(path.read_bytes()) in memory.outputs[name]:
            path.unlink()
            with contextlib.suppress(OSError):  # The folder has other files.
                path.parent.rmdir()

    # Every file is written to a scratch folder and then moved, so none is ever half written.

    def _put(self, name: str, content: bytes) -> None:
        if read_or_nothing(self.home / name) != content or not content:
            _move(self._draft(content), self.home / name)

    def _draft(self, content: bytes) -> Path:
        path = self._scratch / os.urandom(8).hex()
        with _explained(self.out, "cannot write to this folder"):
            self._scratch.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return path

    def clear_scratch(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)


def _is_upload(name: str) -> bool:
    return name.startswith(f"{UPLOAD}/")


def _names(usual: str) -> Iterator[str]:
    """Yield report.html, report-2.html, report-3.html and so on."""
    stem, ending = os.path.splitext(usual)
    yield usual
    yield from (f"{stem}-{number}{ending}" for number in itertools.count(2))


def _move(draft: Path, target: Path) -> None:
    with _explained(target, "cannot write this file"):  # It may be open in Excel.
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(target)


def read_or_nothing(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, IsADirectoryError):
        return b""
