"""What grade prints. Its lists are cut until it fits a screen; the report has them whole."""

from collections.abc import Iterator, Sequence

from pokerlab.grading.grades.causes import Question
from pokerlab.grading.grades.questions import in_words
from pokerlab.grading.report.run import Run
from pokerlab.grading.similarity.copies import clusters
from pokerlab.text import printable, some

_ROWS, _COLUMNS = 24, 100  # Of a screen.
_LENGTHS = (20, 10, 5, 3, 2, 1, 0)  # To try for each list.
_FEWEST_QUESTIONS, _FEWEST_DOWNLOADS, _FEWEST_EDITED = 2, 5, 2


def summary(run: Run, out: object) -> list[str]:
    for most in _LENGTHS:
        lines = [printable(line) for line in _lines(run, out, most)]
        if sum(1 + (len(line) - 1) // _COLUMNS for line in lines) <= _ROWS:
            break
    return lines


def _lines(run: Run, out: object, most: int) -> Iterator[str]:
    results = run.results
    graded = sum(one.total is not None for one in results.grades)
    saved = f" {run.recalled} used a saved result for the same files." * bool(run.recalled)
    yield f"Graded {graded} of {len(results.grades)} students.{saved}"
    yield run.settings
    yield from run.notes
    yield from _downloads(run, max(most, _FEWEST_DOWNLOADS))
    if lines := {row.line for one in results.grades for row in one.student.overrides}:
        yield f"Applied from overrides.csv: {len(lines)}."
    if run.changes is not None:
        changes = _listed("Changes since the last run", run.changes, most)
        yield from changes or ["Nothing changed since the last run."]
    yield from _needs(results.questions, most)
    late = [one.student.who for one in results.grades if one.student.group.late]
    yield from _names("Handed in late", late, most)
    yield from _names(results.absent_heading, results.absent_names, most)
    alike = f"{len(run.likenesses)} student{'s' * (len(run.likenesses) > 1)}"
    yield from _listed("Work that is alike, at no cost in points", _alike(run), most, alike)
    replaced = [f"{g.student.who} had {old}, and gets {g.cell}." for g, old in results.replaced]
    yield from _listed("Grades on the site that the upload would replace", replaced, most)
    refilled = [student.who for student in results.refilled]
    yield from _names("Empty on the site since an earlier upload, and filled again", refilled, most)
    if run.renamed:
        for usual, used in list(run.renamed.items())[: max(most, _FEWEST_EDITED)]:
            yield f"{usual} was edited, so it is kept as it is. The new one is {used}."
        if rest := list(run.renamed)[max(most, _FEWEST_EDITED) :]:
            yield f"So are {some(rest, 2)}."
        yield "Such edits reach no other file. Scores and comments in overrides.csv reach them all."
    table, report = (run.renamed.get(name, name) for name in ("grades.csv", "report.html"))
    yield f"Wrote {table}, {report} and feedback/ in {out}"
    yield from (f"  {line}" for line in run.uploads)


def _downloads(run: Run, most: int) -> Iterator[str]:
    downloads = run.results.downloads
    rest = " (the earlier ones are in the report)" * (len(downloads) > most)
    yield f"Downloads, in order{rest}:"
    for download in downloads[-most:]:
        places = [f"{download.name}{place}: {how}" for place, how in download.decisions]
        yield f"  {download.number}. {some(places, 2)}."


def _needs(questions: Sequence[Question], most: int) -> Iterator[str]:
    shown = questions[: max(most, _FEWEST_QUESTIONS)]
    if questions:
        count = f"{len(questions)} question{'s' * (len(questions) > 1)}"
        yield f"Needs a person ({count}). Its rows and lines are those of overrides.csv:"
    for question in shown:
        who = some([student.who for student in question.students], 3)
        text = f"  {who}: {question.text}" if who else f"  {question.text}"
        if not question.is_of_many:
            offers = [in_words(flag.choices) for _, flag in question.flagged]
            if len(set(offers)) == 1:
                yield f"{text} {offers[0]}".rstrip()
            else:
                yield text
                yield from (
                    f"    {one.who}: {o}" for one, o in zip(question.students, offers, strict=False)
                )
        elif 0 < sum(map(len, question.blocks.values())) <= most:
            yield text
            for goal, choices in question.blocks.items():
                fill = f", and fill in {choices[0].blank}" if choices[0].blank else ""
                yield f"    To {goal}, add these{fill} (the report has each one's details):"
                yield from (choice.row for choice in choices)
        else:
            block = ", and the rows to paste" * bool(question.blocks)
            yield f"{text} The report has each one's details{block}."
    if len(shown) < len(questions):
        yield f"  ... and {len(questions) - len(shown)} more of these questions in the report."


def _alike(run: Run) -> list[str]:
    lines = [some([one.who for one in group.students]) for group in clusters(run.likenesses)]
    for one, own in run.likenesses.items():
        lines += [f"{one.who}: {likeness}" for likeness in own if not likeness.is_a_pair]
    return lines


def _names(heading: str, names: list[str], most: int) -> list[str]:
    most = max(most // 2, 2)
    rest = ", in the report" * (len(names) > most)
    return [f"{heading} ({len(names)}): {some(names, most)}{rest}."] if names else []


def _listed(heading: str, lines: Sequence[str], most: int, count: str = "") -> list[str]:
    """`count` says how many there are, if that is not one to a line."""
    if not lines:
        return []
    rest = "" if len(lines) <= most else "; all are in the report"
    return [f"{heading} ({count or len(lines)}{rest}){':' if most else '.'}"] + [
        f"  {line}" for line in lines[:most]
    ]
