"""The reasons for a person to look at a grade, and what has changed since the last run."""

from collections import Counter
from collections.abc import Mapping, Sequence

from pokerlab.assignment.rubric import tidy
from pokerlab.assignment.settings import Assignment
from pokerlab.grading.overrides import NAME, TOTAL
from pokerlab.grading.records import Record
from pokerlab.grading.rows import Row
from pokerlab.grading.sites import PLAIN
from pokerlab.text import some


def review(rows: Sequence[Row], seen: Mapping[str, str], same_settings: bool) -> dict[str, str]:
    """Flag the rows. `seen` has the files that each override was made for; return it up to date."""
    made_for: dict[str, str] = {}
    twins = Counter(_identity(row) for row in rows)
    for row in rows:
        # An override that is new was written before this run, so about the files as they were.
        known = (row.member.before and row.member.before.version) or row.record.version
        mine = {o.mark: seen.get(o.mark) or known or "none" for o in row.overrides.values()}
        made_for |= mine
        stale = [
            o for o in row.overrides.values() if mine[o.mark] != (row.record.version or "none")
        ]
        _track_best(row, same_settings)
        # A total set by hand for these very files is the person's answer to every doubt about them.
        if TOTAL not in row.overrides or row.overrides[TOTAL] in stale:
            _doubt(row, regraded=len(stale) < len(row.overrides))
        for override in stale:
            row.flags.append(
                f"The files have changed since the override of {override.part} was made. It still "
                f"applies: change or delete line {override.line} of {NAME}."
            )
        if twins[_identity(row)] > 1:
            what = "name" if row.record.site == PLAIN else "id"
            row.flags.append(f"Another row has this {what}. Are they two students?")
    return made_for


def _identity(row: Row) -> tuple[str, str]:
    record = row.record
    return record.site, record.name if record.site == PLAIN else record.id or record.name


def _track_best(row: Row, same_settings: bool) -> None:
    """Keep the best share of the points so far. A fall that the settings caused is no news."""
    record = row.record
    if row.report is None or row.report.provisional:
        return
    share = row.report.score / row.report.max_score
    if not (same_settings or row.member.resubmitted or record.fell):
        record.best = share
    record.best = max(record.best, share)
    record.fell = share < record.best - 1e-9


def _doubt(row: Row, regraded: bool) -> None:
    record, report, flags = row.record, row.report, row.flags
    best = tidy(round(record.best * row.assignment.total, 2))
    if row.total is None and report is None:
        flags.append(f"Not graded: {row.failure}")
        if row.overrides:
            flags.append(f"To grade it in {NAME}, set its total, or every part.")
        if best:
            flags.append(f"It scored {best} before.")
    flags += record.doubts
    if report:
        flags += record.remarks if report.provisional and row.total is not None else report.review
        if row.total is None:
            unscored = ", ".join(part for part, score in row.scores.items() if score is None)
            what = unscored if row.overrides else "those parts"
            flags.append(f"No grade until {NAME} sets {what}, or the total.")
        if record.fell:
            flags.append(f"The score fell from {best} to {report.score}.")
    if gone := [f"{module}.py" for module in record.vanished if module in row.assignment.files]:
        flags.append(f"Files vanished since an earlier download: {', '.join(gone)}.")
        if record.fell:
            both = "" if record.site == PLAIN else ", or give both downloads together to keep them"
            flags.append(f"Confirm the total in {NAME}{both}.")
            row.held = "the total is not confirmed"
    stands = not record.site  # The row is still as a format-1 folder had it.
    if record.by_hand is not None and not regraded and (stands or record.by_hand != row.total):
        flags.append(
            f"grades.csv was edited to give {record.by_hand}. Put that in {NAME} to keep it."
        )
        if not stands:
            row.held = f"the total was edited, so confirm it in {NAME}"
    if record.kept and row.assignment != Assignment(title=row.assignment.title):
        flags.append(
            "Its files were not kept, so its scores are only scaled. Give its download again."
        )


def changes(rows: Sequence[Row], misread: Sequence[Record], same_settings: bool) -> list[str]:
    """Say how the class differs from what the last run wrote."""
    hint = " Was --settings left out?" if rows[0].assignment == Assignment() else ""
    lines = [] if same_settings else [f"The settings are not those of the last run.{hint}"]
    lines += [f"{r.name} ({r.site}) is gone: that download is now read otherwise." for r in misread]
    if new := [row.who for row in rows if row.member.before is None and row.member.present]:
        lines.append(f"New ({len(new)}): {some(new)}.")
    for row in rows:
        if (before := row.member.before) is None:
            continue
        old, new_total = ("no grade" if t is None else t for t in (before.total, row.total))
        score = f"still {old}" if old == new_total else f"from {old} to {new_total}"
        if row.member.resubmitted:
            lines.append(f"{row.who}: new files, {score}.")
        elif old != new_total:
            lines.append(f"{row.who}: {score}{', with an override' if row.overrides else ''}.")
    return lines
