"""How fairly generated typing slips are scored, and how long they take beside a clean check.

python3 benchmarks/slips.py [SLIPS [SEED]]
"""

import json
import statistics
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from timing import ROOT, target

sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from slip_trial import SUBMISSIONS, shortcomings, visible_slips  # noqa: E402
from support import pokerlab, write  # noqa: E402


def timed(files):
    with tempfile.TemporaryDirectory() as name:
        folder, start = write(Path(name), files), time.perf_counter()
        return json.loads(pokerlab("check", folder, "--json").stdout), time.perf_counter() - start


def main(count: int = 300, seed: int = 3) -> None:
    clean = {name: min(timed(files)[1] for _ in range(3)) for name, files in SUBMISSIONS.items()}
    faults, ratios, fair = Counter(), [], 0
    for name, slip in islice(visible_slips(seed), count):
        report, seconds = timed(SUBMISSIONS[name] | {slip.file: slip.text})
        ratios.append(seconds / clean[name])
        found = shortcomings(name, slip, report)
        faults.update(found)
        fair += not found
        if found or ratios[-1] > 15:
            print(f"{name}, {slip.file}, line {slip.line}, {slip.kind}: {found}, {seconds:.1f} s")
    print(f"{fair} of {count} cost no more than the price and name the line; {dict(faults)}")
    target("the share that is fair", fair / count, at_least=0.9)
    target("slips that cost points in a right file", faults["right file"], at_most=0)
    target("the median slip, in clean checks", statistics.median(ratios), at_most=3)
    target("the slowest slip, in clean checks", max(ratios), at_most=15)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
