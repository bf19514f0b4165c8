"""The rubric items for comments, indentation, missing files and headers."""

from collections.abc import Mapping

from pokerlab.assignment import rubric
from pokerlab.assignment.settings import Assignment
from pokerlab.checker.analysis import style
from pokerlab.checker.analysis.comments import own_comments
from pokerlab.checker.scoring.verdict import Charge, Verdict
from pokerlab.checker.source import Sources

_STARTERS_SHARE = {"test2a": 1 / 5, "test2b": 1 / 15}  # What the starter's one test earns.


def judge_comments(
    sources: Sources, assignment: Assignment, scores: Mapping[str, float]
) -> Verdict:
    """`scores` are those of the parts that the student writes."""
    verdict, files = Verdict("comments"), style.begun_files(sources, assignment)
    if files and not any(own_comments(source.text) for source in files.values()):
        verdict.charge_in_full("No file has a comment of your own")
        return verdict
    _charge_for_files_not_begun(verdict, sources, assignment)
    for module, source in files.items():
        if style.comments_lacking(module, source):
            share = _share_of_price(module, assignment, scores)
            reason = f"Too few comments in {source.name}"
            if share < 1:
                reason += " (limited to what the work in that file earns)"
            verdict.charge(rubric.UNTIDY_FILE_PRICE * share, reason)
    return verdict


def _share_of_price(module: str, assignment: Assignment, scores: Mapping[str, float]) -> float:
    """A missing comment never costs more than the work in its file earns."""
    price = assignment.scaled("comments", rubric.UNTIDY_FILE_PRICE)
    if module not in scores or not price:
        return 1
    earned = scores[module] - _STARTERS_SHARE.get(module, 0) * assignment.points[module]
    return min(1, max(0, earned / price))


def judge_indentation(sources: Sources, assignment: Assignment) -> Verdict:
    verdict = Verdict("indentation")
    _charge_for_files_not_begun(verdict, sources, assignment)
    for source in style.begun_files(sources, assignment).values():
        if block := style.uneven_block(source):
            reason = f"Uneven indentation in {source.name}, first at line {block.line}"
            verdict.charge(rubric.UNTIDY_FILE_PRICE, reason)
    return verdict


def _charge_for_files_not_begun(verdict: Verdict, sources: Sources, assignment: Assignment) -> None:
    share = style.share_begun(sources, assignment)
    if share < 1:
        count = len(style.begun_files(sources, assignment))
        reason = f"Too few files have code of your own to earn full marks ({count} so far)"
        verdict.charge(rubric.POINTS[verdict.part] * (1 - share), reason)


def file_charges(sources: Sources, assignment: Assignment) -> list[Charge]:
    """Missing files and incomplete headers, which `submission` pays for."""
    reasons = [f"{module}.py is missing" for module in assignment.files if module not in sources]
    reasons += [
        f"The header of {sources[module].name} is incomplete"
        for module in assignment.written
        if module in sources and style.header_lacks(sources[module], assignment)
    ]
    return [Charge(rubric.FILE_FAULT_PRICE, reason) for reason in reasons]
