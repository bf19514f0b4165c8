"""How truly and how fairly mistakes are mended, and how long that takes beside a clean check.

python3 benchmarks/slips.py [SLIPS [SEED]]
"""

import json
import statistics
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from timing import ROOT, target

sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from corpus import checked  # noqa: E402
from slip_trial import (  # noqa: E402
    SUBMISSIONS,
    edits_shown,
    other_mistakes,
    shortcomings,
    visible_slips,
)
from support import pokerlab, write  # noqa: E402
from truth import untrue  # noqa: E402

CLIFF = 83  # No single mistake may score less, unless a person is asked to look.


def timed(files):
    with tempfile.TemporaryDirectory() as name:
        folder, start = write(Path(name), files), time.perf_counter()
        return json.loads(pokerlab("check", folder, "--json").stdout), time.perf_counter() - start


def trial(samples):
    """Give each sample, its report, and its time in checks of the same files without the fault."""
    results = []
    for sample in samples:
        (report, seconds), (_, clean) = timed(sample.files), timed(SUBMISSIONS[sample.name])
        results.append((sample, report, seconds / clean))
    return results


def judge_edits(what, results):
    edits = [pair for sample, report, _ in results for pair in edits_shown(sample, report)]
    false = [finding for finding, is_true in edits if not is_true]
    for finding in false:
        print(f"  not as it was: {finding['message']}")
    print(f"{what}: {len(edits) - len(false)} of {len(edits)} edits give back the line as it was")
    return 1 - len(false) / len(edits)


def judge_times(what, results):
    ratios = [ratio for *_, ratio in results]
    target(f"{what}: the median, in clean checks", statistics.median(ratios), at_most=2)
    target(f"{what}: the slowest, in clean checks", max(ratios), at_most=10)


def judge_truth(results):
    wrong = [
        found for sample, *_ in results if (found := untrue(sample.files, checked(sample.files)))
    ]
    for found in wrong:
        print(f"  contradicted: {found[0]}")
    target(f"all {len(results)}: reports that plain Python contradicts", len(wrong), at_most=0)


def main(count: int = 300, seed: int = 31) -> None:
    single = trial(islice(visible_slips(seed), count))
    faults = [shortcomings(sample, report) for sample, report, _ in single]
    print(f"one slip: {faults.count([])} of {count} cost no more than the price and name the line")
    target("one slip: fair and placed", faults.count([]) / count, at_least=0.9)
    target("one slip: a right file loses", sum("right file" in f for f in faults), at_most=0)
    target("one slip: true edits", judge_edits("one slip", single), at_least=0.99)
    judge_times("one slip", single)

    triple = trial(islice(visible_slips(seed + 1, at_once=3), count // 3))
    target("three slips: true edits", judge_edits("three slips", triple), at_least=0.99)
    judge_times("three slips", triple)

    names, samples = zip(*other_mistakes(), strict=True)
    others = trial(samples)
    low = [(name, r) for name, (_, r, _) in zip(names, others, strict=True) if r["score"] < CLIFF]
    for name, report in low:
        print(f"  {report['score']}, {'a person' if report['review'] else 'NOBODY'} asked: {name}")
    cliffs = sum(not report["review"] for _, report in low)
    target(f"other mistakes: under {CLIFF} with nobody asked", cliffs, at_most=0)
    target("other mistakes: true edits", judge_edits("other mistakes", others), at_least=1)
    judge_times("other mistakes", others)
    judge_times("all", single + triple + others)
    judge_truth(single + triple + others)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
