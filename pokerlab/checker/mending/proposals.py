"""All the edits worth trying on a submission, the likeliest first."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from pokerlab.assignment.rubric import REQUIRED, WRITTEN
from pokerlab.assignment.starter import given
from pokerlab.checker.jobs import task_of
from pokerlab.checker.judges.remarks import without_remarks
from pokerlab.checker.mending import edits, idioms, layout, suspects
from pokerlab.checker.mending.lexicon import Lexicon
from pokerlab.checker.mending.symptoms import Symptoms
from pokerlab.checker.probe.protocol import LIBRARY
from pokerlab.checker.source import Source, Sources, indent_of

MAX_LINE = 250  # Characters. A longer line, or a file of more lines, is not edited.
MAX_LINES = 1500
_FORM: list[edits.Pass] = [
    edits.names,
    edits.spaces,
    idioms.other_languages,
    idioms.forms,
    idioms.rearrangements,
]
_EVERY = [*_FORM, edits.punctuation, idioms.brackets, edits.values]
_EVERYWHERE = ", here and wherever else it is written so"
_CLOSELY = 14  # The most suspect lines get every pass,
_LOOSELY = 70  # and the next all but those that try each mark.


class Edit(NamedTuple):
    suspicion: float  # Of its line.
    merit: float  # Its own: above 0, it makes the text more usual.
    module: str
    line: int
    lines: Mapping[int, str]  # New text, by line number.
    advice: str
    of_value: bool = False

    @property
    def promise(self) -> float:
        return self.suspicion + self.merit

    def apply(self, sources: Sources) -> dict[str, Source]:
        source = sources[self.module]
        text = "\n".join(self.lines.get(n, line) for n, line in enumerate(source.lines, 1))
        return {**sources, self.module: Source(source.name, text)}


@functools.lru_cache(32)
def _code(source: Source) -> list[str]:
    """Each line, with its prose blanked out: comments, docstrings and the text of f-strings."""

    def blanked(found: re.Match[str]) -> str:
        text = re.sub(r"(\{[^}]*\})|[^{}]", lambda piece: piece[1] or " ", found[2])
        return f"f{found[1]}{text}{found[1]}"

    lines = without_remarks(source.text).split("\n")
    return [re.sub(r"""\bf(["'])(.*?)\1(?=[),]|$)""", blanked, line) for line in lines]


@functools.lru_cache(32)
def _modules(source: Source) -> str:
    return " ".join(re.findall(r"(?m)^import (?:\w+ as )?(\w+)", source.text))


class Proposer:
    def __init__(self, sources: Sources) -> None:
        self.sources = {m: s for m, s in sources.items() if len(s.lines) <= MAX_LINES}
        starter = [Source(module, given(f"{module}.py")) for module in REQUIRED]
        code = [line for source in self.sources.values() for line in _code(source)]
        code += sorted({line for source in starter for line in _code(source)})
        prose = " ".join(source.text for source in [*self.sources.values(), *starter])
        self.lexicon = Lexicon((line[:MAX_LINE] for line in code), prose)

    def _of_line(
        self,
        module: str,
        number: int,
        weight: float,
        passes: Iterable[edits.Pass],
        blamed: frozenset[str] = frozenset(),
    ) -> Iterator[Edit]:
        source = self.sources[module]
        text, code = source.lines[number - 1], _code(source)[number - 1]
        if not code.strip() or len(code.rstrip()) > MAX_LINE:
            return
        compiles = source.error is None
        above = " ".join(_code(source)[max(0, number - 8) : number - 1])
        below = " ".join(_code(source)[number : number + 4])
        line = edits.Line(code, self.lexicon, blamed, above, below, _modules(source))
        for start, end, new, odds, advice, of_value in (
            c for propose in passes for c in propose(line)
        ):
            if compiles and any(
                code.count(a, start, end) - code.count(b, start, end) != new.count(a) - new.count(b)
                for a, b in ("()", "[]", "{}")
            ):
                continue
            # A habit makes its own wrong form usual, and any other value makes a line like others.
            gain = self.lexicon.gain(code, code[:start] + new + code[end:])
            gain = max(
                -2 if advice or odds >= 2 else -8, min(gain, 2 if of_value else 4 if advice else 10)
            )
            mended = {number: text[:start] + new + text[end:]}
            advice = advice or _in_words(code, start, end, new)
            yield Edit(weight, odds + gain / 2, module, number, mended, advice, of_value)

    def _of_layout(
        self, module: str, number: int, weight: float, proposals: Iterable[layout.Proposal]
    ) -> Iterator[Edit]:
        for lines, odds, advice in proposals:
            yield Edit(
                weight, odds, module, number if number in lines else min(lines), lines, advice
            )

    def for_syntax(self, module: str, error: SyntaxError) -> Iterator[Edit]:
        if (source := self.sources.get(module)) is None:
            return
        indentation = layout.Indentation(source, _code(source))
        near, far = suspects.of_syntax(source, _code(source), error)
        bonus = 3 if isinstance(error, IndentationError) else -2

        def moves(weights: dict[int, float]) -> Iterator[Edit]:
            for number, weight in weights.items():
                yield from self._of_layout(
                    module, number, weight + bonus, indentation.proposals(number)
                )

        def changes(weights: dict[int, float], passes: list[edits.Pass]) -> Iterator[Edit]:
            for number, weight in weights.items():
                yield from self._of_line(module, number, weight, passes)

        first = [*changes(near, [*_EVERY, idioms.statements]), *moves(near | far)]
        first += self._of_layout(
            module,
            max(near, key=near.__getitem__),
            5,
            layout.pasted(source, min(error.lineno or 1, len(source.lines))),
        )
        first += self._docstrings(module)
        first = _ranked(first)
        yield from first[:150]
        yield from _ranked([*first[150:], *changes(far, [edits.punctuation, edits.names])])

    def _docstrings(self, module: str) -> Iterator[Edit]:
        """A docstring with a quote too few or too many hides where the error is."""
        for number, line in enumerate(self.sources[module].lines, 1):
            for quotes in (q for q in ('"""', "'''") if line.count(q) == 1 and line.strip() != q):
                opens = line.lstrip().startswith(quotes)
                mended = line + quotes if opens else indent_of(line) + quotes + line.lstrip()
                yield Edit(
                    4,
                    4,
                    module,
                    number,
                    {number: mended},
                    "a docstring has three quotes at each end",
                )
            for found in re.finditer(r"""(?<!["'])(""|''|"{4}|'{4})(?!["'])""", line):
                if not line[: found.start()].strip() or not line[found.end() :].strip():
                    mended = line[: found.start()] + found[0][0] * 3 + line[found.end() :]
                    yield Edit(
                        4, 4, module, number, {number: mended}, "a docstring takes three quotes"
                    )

    def for_behaviour(self, task: str, symptoms: Symptoms, answers: Iterable[str]) -> list[Edit]:
        sources = {
            m: s for m, s in self.sources.items() if task_of(m) in (task, LIBRARY) and not s.error
        }
        weights = suspects.of_behaviour(sources, symptoms, answers)
        blamed = symptoms.blamed
        found: list[Edit] = []
        odd = {(m, n) for m, s in sources.items() for n in suspects.odd_lines(s, self.lexicon)}
        weights |= {key: max(2, weights.get(key, 0)) + 2 for key in odd}

        # What the task's file uses has mostly been tried already.
        weights = {(m, n): w - 2.5 * (task not in (m, LIBRARY)) for (m, n), w in weights.items()}
        for module in sorted(sources.keys() - {*WRITTEN} & {*REQUIRED}):
            for number, line in enumerate(_code(sources[module]), 1):
                found += self._of_layout(
                    module, number, 3, layout.restored(given(f"{module}.py"), line, number)
                )

        indentation = {m: layout.Indentation(s, _code(s)) for m, s in sources.items()}
        order = sorted(
            (key for key in weights if _code(sources[key[0]])[key[1] - 1].strip()),
            key=lambda key: (-weights[key], key),
        )
        chosen = dict.fromkeys(order[:_LOOSELY])
        for place, (module, number) in enumerate(chosen):
            weight = weights[module, number]
            # A stray mark can switch a wrong rule off. It is a slip only if something shows it.
            closely = place < _CLOSELY and (symptoms.crashes or (module, number) in odd)
            passes = _EVERY if closely else [*_FORM, edits.values]
            found += self._of_line(module, number, weight, passes, blamed)
            found += self._of_layout(
                module, number, weight + 1, indentation[module].proposals(number)
            )
        for module, source in sources.items():
            for number in range(1, len(source.lines) + 1):
                if (module, number) not in chosen:
                    found += (
                        e
                        for e in self._of_line(module, number, 0, [edits.names], blamed)
                        if e.promise > 3
                    )

        by_name = {source.name: module for module, source in sources.items()}
        for problem in symptoms.crashes[:3]:
            places = [(by_name[file], line) for file, line in problem.stack if file in by_name]
            if (name := re.match(r"NameError: name '(\w+)'", problem.text)) and places:
                module = places[0][0]
                found += self._of_layout(
                    module, 0, 6, layout.missing_imports(module, self.sources, name[1])
                )
            for module, number in places if "partially initialized" in problem.text else ():
                found += self._of_layout(
                    module, number, 9, layout.circular_import(sources[module], number)
                )
        # With no crash to explain, an edit must look like an improvement, or change one value.
        least = -3 if symptoms.crashes else -1
        # In tests that pass, another value would be another test.
        values = -5 if symptoms.problems or task in (LIBRARY, "test3") else 99
        likely = (edit for edit in found if edit.merit >= (values if edit.of_value else least))
        # The other files have passed their own trials, so one that refuses bad input is right to.
        refused = any(
            _code(sources[by_name[file]])[line - 1].lstrip().startswith(("raise", "assert"))
            for crash in symptoms.crashes
            for file, line in crash.stack[:1]
            if file in by_name
        )
        return _ranked(
            edit
            for edit in likely
            if not _is_the_work_itself(edit, sources[edit.module])
            and (task in (edit.module, LIBRARY) or not (refused or edit.of_value or edit.merit < 1))
        )

    def makes_idle(self, edit: Edit) -> bool:
        """Say whether an edit leaves a line that nobody would mean, which cannot crash."""
        old, new = (sources[edit.module] for sources in (self.sources, edit.apply(self.sources)))
        return edit.line in suspects.odd_lines(new, self.lexicon) - suspects.odd_lines(
            old, self.lexicon
        )

    def everywhere(self, edit: Edit, blamed: frozenset[str]) -> Edit | None:
        """Make the same edit wherever else it fits: a misspelling is one slip, however often."""
        source, lines = self.sources[edit.module], {}
        for number, code in enumerate(_code(source), 1):
            text = source.lines[number - 1]
            line = edits.Line(code, self.lexicon, blamed, modules=_modules(source))
            changes = {
                c[:3]
                for propose in _FORM
                for c in propose(line)
                if (c.advice or _in_words(code, *c[:3])) == edit.advice
            }
            for start, end, new in sorted(changes, reverse=True):
                lines[number] = text = text[:start] + new + text[end:]
        if (
            edit.line not in lines
            or lines == edit.lines
            or edit.advice.endswith(_EVERYWHERE)
            or edit.of_value
        ):
            return None
        return edit._replace(line=min(lines), lines=lines, advice=edit.advice + _EVERYWHERE)


def _ranked(found: Iterable[Edit]) -> list[Edit]:
    best: dict[object, Edit] = {}
    for edit in sorted(found, key=lambda edit: -edit.promise):
        best.setdefault((edit.module, *edit.lines.items()), edit)
    return list(best.values())


def _in_words(code: str, start: int, end: int, new: str) -> str:
    old = code[start:end].strip()
    if old and new.strip():
        return f"`{old}` should be `{new.strip()}`"
    return f"`{old}` does not belong" if old else f"`{new.strip()}` is missing"


def _is_the_work_itself(edit: Edit, source: Source) -> bool:
    """The comparison and its `return` are all that __lt__ and __eq__ ask of a student."""
    heading = next(
        (line for line in source.lines[edit.line - 1 :: -1] if re.match(r"\s*def ", line)), ""
    )
    return bool(re.search("__(lt|eq)__", heading)) and (
        edit.of_value or "not returned" in edit.advice
    )
