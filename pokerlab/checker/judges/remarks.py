"""The comments and docstrings of a file, found even if it has a syntax error."""

import functools
import re
from typing import NamedTuple

from pokerlab.assignment.rubric import REQUIRED
from pokerlab.assignment.starter import given
from pokerlab.checker.judges.header import is_field

_PIECE = re.compile(
    r"(?P<comment>#.*)"
    r'''|(?P<string>"""(?s:\\.|[^\\])*?(?:"""|\Z)|\'\'\'(?s:\\.|[^\\])*?(?:\'\'\'|\Z)'''
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)"""
)
_TRIPLES = ('"""', "'''")
_FIRST_CODE = re.compile(r"^[ \t]*(?!import\b|from\b|__\w+__\s*=)[^\s\0]", re.MULTILINE)
_CODE = re.compile(
    r"(?:if|elif|for|while|def|class)\b.*[=(\[.].*:$|(?:from \w+ )?import [\w.*]+$"
    r"|return \S*[.(\[]\w|[\w.\[\]]+ *[-+]?= *\S*[\w)\]]$|[\w.]+\(.*\)$|[\w.]+ = \S+[(\[]"
)


class Remark(NamedTuple):
    line: int
    lines: list[str]
    on_top: bool  # It comes before any code but imports, where a header may be.
    in_first_block: bool


@functools.lru_cache(32)
def without_remarks(text: str) -> str:
    """Blank out comments and triple-quoted strings. Everything else stays where it is."""

    def blanked(piece: re.Match[str]) -> str:
        prose = piece["comment"] or piece[0][:3] in _TRIPLES
        return re.sub(r"[^\n]", " ", piece[0]) if prose else piece[0]

    return _PIECE.sub(blanked, text)


@functools.lru_cache(32)
def remarks(text: str) -> list[Remark]:
    hidden = _PIECE.sub(lambda piece: re.sub(r"[^\n]", "\0", piece[0]), text)
    code = _FIRST_CODE.search(re.sub(r"(?m)^[rRuU](?=\0)", "\0", hidden))
    found: list[Remark] = []
    number, position, was_comment = 1, 0, False
    for piece in _PIECE.finditer(text):
        number += text.count("\n", position, piece.start())
        position = piece.start()
        before = text[max(0, position - 200) : position].rpartition("\n")[2].strip()
        dunder = re.fullmatch(r"__(\w+)__\s*=", before)
        if (
            piece["string"]
            and not dunder
            and (before.strip("rRuU") or piece[0][:3] not in _TRIPLES)
        ):
            continue
        lines = [" ".join(line.strip("#\"'*=~ \t").split()) for line in piece[0].split("\n")]
        lines = [f"{dunder[1]}: {line}" if dunder else line for line in lines]
        on_top = code is None or position < code.start()
        continues = bool(found and found[-1].in_first_block and was_comment and piece["comment"])
        first = on_top and (not found or (continues and found[-1].line == number - 1))
        found.append(Remark(number, [line for line in lines if line], on_top, first))
        was_comment = bool(piece["comment"])
    return found


@functools.cache
def _given() -> set[str]:
    sources = (given(f"{module}.py") for module in REQUIRED)
    return {line for text in sources for remark in remarks(text) for line in remark.lines}


def header(text: str) -> list[str]:
    """The lines that may make up a header. The starter's prose is never the student's name."""
    lines = (line for remark in remarks(text) if remark.on_top for line in remark.lines)
    return [line for line in lines if line not in _given() or is_field(line)][:100]


def own_comments(text: str) -> int:
    """Count the remarks that are neither the header, nor the starter's, nor code."""
    found = remarks(text)
    headed = any(is_field(line[:200]) for r in found if r.in_first_block for line in r.lines)

    def is_own(line: str, remark: Remark) -> bool:
        # Some languages put no spaces between their words.
        wordy = (
            len(re.findall(r"[^\W\d_]+", line)) >= 2 or len(re.findall("[\u0e00-\ud7ff]", line)) > 3
        )
        in_header = (headed and remark.in_first_block) or (remark.on_top and is_field(line))
        return wordy and not in_header and line not in _given() and not _CODE.match(line)

    return sum(any(is_own(line[:200], remark) for line in remark.lines) for remark in found)
