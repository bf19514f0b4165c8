"""How far the scores of unfinished drafts have moved since an earlier commit.

python3 benchmarks/drafts.py COMMIT [FOLDER]

FOLDER has a subfolder for each draft, and is ../shared/data/drafts by default.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import ROOT, target


def score(checkout: Path, draft: Path) -> float:
    command = [sys.executable, "-m", "pokerlab", "check", draft.resolve(), "--json"]
    done = subprocess.run(command, cwd=checkout, capture_output=True, check=False)
    return json.loads(done.stdout)["score"]


def main(commit: str, folder: str | Path = ROOT.parent / "shared/data/drafts") -> None:
    archive = subprocess.check_output(["git", "archive", commit, "pokerlab"], cwd=ROOT)
    moves = []
    with tempfile.TemporaryDirectory() as earlier:
        subprocess.run(["tar", "-x", "-C", earlier], input=archive, check=True)
        for draft in sorted(Path(folder).iterdir()):
            before, after = score(Path(earlier), draft), score(ROOT, draft)
            moves.append(abs(after - before))
            print(f"{draft.name}: {before} then, {after} now")
    target("the mean change in score, up or down", statistics.mean(moves), at_most=1)


if __name__ == "__main__":
    main(*sys.argv[1:])
