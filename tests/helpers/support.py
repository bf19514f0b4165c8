"""What several test files share."""

import os
import subprocess
import sys
import zipfile
from importlib.metadata import requires
from io import BytesIO
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOLUTION = {path.name: path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("*.py"))}
# Whole right submissions in other styles.
VOICES = {
    folder.name: {path.stem: path.read_text(encoding="utf-8") for path in sorted(folder.iterdir())}
    for folder in sorted((ROOT / "tests" / "helpers" / "voices").iterdir())
}
# With this environment, pokerlab behaves as on a machine with neither bubblewrap nor Landlock.
# Pass it as `env=` to a subprocess, or use the fixture `no_kernel_protection`. The variable only
# removes isolations, so it cannot make pokerlab report a protection that it lacks.
NO_KERNEL_PROTECTION = {"POKERLAB_WITHOUT": "bubblewrap,landlock"}
FIVE_CARD_COUNTS = {
    "Straight Flush": 40,
    "Four of a Kind": 624,
    "Full House": 3744,
    "Flush": 5108,
    "Straight": 10200,
    "Three of a Kind": 54912,
    "Two Pairs": 123552,
    "One Pair": 1098240,
    "No Pair": 1302540,
}


def write(folder, files):
    """Write {relative name: text or bytes} under a folder, and return the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def run(*command, cwd=None, env=None, stdin=""):
    return subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=200,
    )


def python(*arguments, **options):
    return run(sys.executable, *arguments, **options)


def pokerlab(*arguments, env=None, **options):
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    return python("-m", "pokerlab", *arguments, env={"PYTHONPATH": path, **(env or {})}, **options)


def zip_of(files, compression=zipfile.ZIP_DEFLATED):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def under(prefix, files):
    return {prefix + name: content for name, content in files.items()}


def with_libraries(folder, *pip_options):
    """Install in a folder the releases of grade's libraries that pip picks. Return the folder.

    The options can name another Python, since the newest releases do not run on the oldest.
    """
    wanted = [line for line in requires("pokerlab") if "extra ==" not in line]
    done = python("-m", "pip", *pip_options, "install", "--upgrade", "--target", folder, *wanted)
    assert done.returncode == 0, done.stderr
    return folder
