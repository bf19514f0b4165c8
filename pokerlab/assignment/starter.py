"""The starter files, cut from the solution so that the two cannot drift apart."""

import ast
import functools
import re
import textwrap
from collections.abc import Callable
from importlib import resources
from pathlib import Path

from pokerlab.checker.findings import REQUIRED

HANDOUT = "assignment.md"


@functools.cache
def starter_files() -> dict[str, str]:
    """Return the seven files and the handout, by name."""
    course = resources.files("pokerlab.checker")
    if (course / "given").is_dir():  # check.pyz has these ready cut, and no solution.
        return {f.name: f.read_text(encoding="utf-8") for f in (course / "given").iterdir()}
    # A wheel has the solution as package data; a clone has it at the root.
    root = course / "solution" if (course / "solution").is_dir() else Path(__file__).parents[2]
    files = {HANDOUT: (root / "docs" / HANDOUT).read_text(encoding="utf-8")}
    for module in REQUIRED:
        text = (root / f"{module}.py").read_text(encoding="utf-8")
        if module in _CUTS:
            text = re.sub("# Name: .*", "# Name: YOUR NAME", _CUTS[module](text), count=1)
            text = re.sub("# Date: .*", "# Date: TODAY'S DATE", text, count=1)
        else:
            text = re.sub("# (Name|Date): .*\n", "", text)
        files[f"{module}.py"] = text
    return files


def _find(text: str, name: str) -> ast.FunctionDef | ast.ClassDef:
    nodes = ast.walk(ast.parse(text))
    return next(
        n for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef) and n.name == name
    )


def _replace(text: str, first: int, last: int | None, new: str = "", indent: int = 0) -> str:
    """Replace lines `first` to `last`, counted from 1."""
    lines = text.splitlines(keepends=True)
    lines[first - 1 : last] = [textwrap.indent(textwrap.dedent(new), " " * indent)]
    return "".join(lines)


def _card(text: str) -> str:
    todo = """\
        # TODO: write __lt__(self, other), which Python calls for < and when it sorts.

        # TODO: write __eq__(self, other), which Python calls for ==.
    """
    return _replace(text, _find(text, "__lt__").lineno, _find(text, "__eq__").end_lineno, todo, 4)


def _pokerhand(text: str) -> str:
    chain = _find(text, "classify").body[-1]
    example = [
        branch
        for branch in ast.walk(chain)
        if isinstance(branch, ast.If) and "FOUR_OF_A_KIND" in ast.dump(branch.body[0])
    ]
    lines = text.splitlines(keepends=True)[example[0].lineno - 1 : example[-1].body[0].end_lineno]
    body = (
        "# TODO: the straight flush goes first. The `if` below then becomes `elif`.\n"
        + textwrap.dedent("".join(lines)).removeprefix("el")
        + "\n# TODO: go on down the handout's table with elif, and end with else.\n\n"
    )
    return _replace(text, chain.lineno, _find(text, "_check_cards").lineno - 1, body, 8)


def _tests(text: str, group: str, todo: str) -> str:
    """Keep the first test as the worked example."""
    node = _find(text, group)
    first = next(item for item in node.body if isinstance(item, ast.FunctionDef))
    return _replace(text, (first.end_lineno or 0) + 1, node.end_lineno, f"\n# TODO: {todo}\n", 4)


def _test3(text: str) -> str:
    imports = [node for node in ast.parse(text).body if isinstance(node, ast.ImportFrom)]
    head = "".join(text.splitlines(keepends=True)[: ast.parse(text).body[0].end_lineno])
    heading = [ast.get_source_segment(text, line) for line in _find(text, "print_counts").body[1:3]]
    return f'''{head}
{chr(10).join(map(ast.unparse, imports))}


def main() -> None:
    """Deal the hands, count each type and print the counts."""
    counts = [0] * 10

    # TODO: 2,000 times over, make a new Deck and shuffle it.
    # TODO: from each deck, deal five hands of five cards.
    # TODO: classify each hand, and add one to its type's place in counts.

    {heading[0]}
    {heading[1]}
    print("Straight Flush:", counts[STRAIGHT_FLUSH])
    # TODO: print the other eight, in the order of the handout's table.


{text[text.index("# python -m unittest") : text.index("    try:")]}    main()
'''


_CUTS: dict[str, Callable[[str], str]] = {
    "card": _card,
    "test2a": lambda text: _tests(
        text,
        "TestCard",
        "test < where it is false, then == where it is true and where it is false.",
    ),
    "pokerhand": _pokerhand,
    "test2b": lambda text: _tests(
        text, "TestClassify", "add a test for every other row of the handout's table of cases."
    ),
    "test3": _test3,
}
