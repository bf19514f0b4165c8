"""How fairly single mistakes are scored, whether the reports are true, and how long they take.

python3 benchmarks/slips.py [SLIPS [SEED]]
"""

import json
import statistics
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from timing import ROOT, target

sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from helpers.corpus import checked  # noqa: E402
from helpers.slip_trial import (  # noqa: E402
    SUBMISSIONS,
    Sample,
    edits_shown,
    other_mistakes,
    shortcomings,
    visible_slips,
)
from helpers.support import pokerlab, write  # noqa: E402
from helpers.truth import untrue  # noqa: E402

LOWEST_SCORE = 83  # No single mistake may score less, unless the teacher is asked to review it.
SLOWEST_SHOWN = 10


def timed(files):
    with tempfile.TemporaryDirectory() as name:
        folder, start = write(Path(name), files), time.perf_counter()
        return json.loads(pokerlab("check", folder, "--json").stdout), time.perf_counter() - start


class Result(NamedTuple):
    name: str
    sample: Sample
    report: dict
    ratio: float  # Its time, in checks of the same files without the mistake.


def measured(name, sample):
    (report, seconds), (_, clean) = timed(sample.files), timed(SUBMISSIONS[sample.name])
    return Result(name, sample, report, seconds / clean)


def typing_slips(count, seed, at_once):
    for sample in islice(visible_slips(seed, at_once), count):
        places = [f"{slip.file}:{slip.line}" for slip in sample.slips]
        yield measured(f"{sample.name}, {', '.join(places)}", sample)


def judge_prices(results):
    faults = [shortcomings(one.sample, one.report) for one in results]
    for kind, words in [("line", "the line is not named"), ("right file", "another file loses")]:
        print(f"one slip: {words}: {sum(kind in found for found in faults)} of {len(faults)}")
    share = sum("price" not in found for found in faults) / len(faults)
    target("one slip: the share that cost no more than a slip", share, at_least=0.8)


def judge_low_scores(results):
    low = [one for one in results if one.report["score"] < LOWEST_SCORE]
    for one in low:
        review = "reviewed" if one.report["review"] else "NOT REVIEWED"
        print(f"  {one.report['score']}, {review}: {one.name}")
    unreviewed = sum(not one.report["review"] for one in low)
    target(f"one mistake: under {LOWEST_SCORE} with no review", unreviewed, at_most=0)


def judge_edits(results):
    edits = [pair for one in results for pair in edits_shown(one.sample, one.report)]
    for finding, is_original in edits:
        if not is_original:
            print(f"  not the original line: {finding['message']}")
    print(f"edits that restore the line: {sum(pair[1] for pair in edits)} of {len(edits)}")


def judge_times(results):
    for one in sorted(results, key=lambda one: one.ratio)[-SLOWEST_SHOWN:]:
        print(f"  {one.ratio:.1f} clean checks: {one.name}")
    print(f"the median, in clean checks: {statistics.median(one.ratio for one in results):.2f}")
    target("the slowest, in clean checks", max(one.ratio for one in results), at_most=6)


def judge_truth(results):
    contradicted = 0
    for one in results:
        if found := untrue(one.sample.files, checked(one.sample.files)):
            contradicted += 1
            print(f"  contradicted: {one.name}: {found[0]}")
    target(f"all {len(results)}: reports that plain Python contradicts", contradicted, at_most=0)


def main(count: int = 300, seed: int = 51) -> None:
    single = list(typing_slips(count, seed, at_once=1))
    judge_prices(single)
    others = [measured(name, sample) for name, sample in other_mistakes()]
    judge_low_scores(single + others)
    triple = list(typing_slips(count // 3, seed + 1, at_once=3))
    for judge in (judge_edits, judge_times, judge_truth):
        judge(single + others + triple)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
