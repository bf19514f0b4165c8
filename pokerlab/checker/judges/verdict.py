"""What a judge says of one part."""

from typing import NamedTuple

from pokerlab.checker.findings import Finding


class Verdict(NamedTuple):
    name: str
    score: int  # Of the part's usual points.
    findings: list[Finding]
