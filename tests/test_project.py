"""The layout holds, and the commands in the docs run as written."""

import ast
import doctest
import os
import re
import sys

import pytest
from helpers.support import ROOT, SOLUTION, run, under, write, zip_of

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
LIBRARIES = ("charset_normalizer", "filelock", "jinja2", "markdown_it", "markupsafe", "pygments")
MAY_IMPORT = {
    "core": {"core"},
    "assignment": {"assignment", "core"},
    "checker": {"checker", "assignment", "core"},
    "grading": {"grading", "checker", "assignment", "core"},
    "game": {"game", "core"},
    "cli": {"cli", "grading", "checker", "assignment", "game", "core"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer(parts):
    return parts[1] if len(parts) > 1 and parts[1] in MAY_IMPORT else "core"


def test_imports_run_one_way():
    for path in ROOT.glob("pokerlab/**/*.py"):
        if path.parent.name == "files":
            continue  # The starter.
        parts = path.relative_to(ROOT).parts
        mine = "cli" if path.name == "__main__.py" else layer(parts)
        for name in (name.split(".") for name in imports(path)):
            if name[0] == "pokerlab" and "probe" in parts:
                assert name[1:3] == ["assignment", "vocabulary"], (path, name)
            elif name[0] == "pokerlab":
                assert layer(name) in MAY_IMPORT[mine], (path, name)
            elif name[0] in LIBRARIES:
                assert mine == "grading", (path, name)
            elif (path.name, name[0]) not in [("plot.py", "matplotlib"), ("settings.py", "tomli")]:
                assert name[0] in sys.stdlib_module_names, (path, name)


# Each may import only those before it.
GRADING_STAGES = [
    *("common", "sites", "downloads", "gradebook", "folder", "roster", "similarity", "grades"),
    *("report", "migrations", "term", "gradescope", "handout"),
]


def test_imports_within_grading_run_one_way():
    grading = ROOT / "pokerlab" / "grading"
    for path in set(grading.rglob("*.py")) - {grading / "__init__.py"}:
        stage = path.relative_to(grading).parts[0].removesuffix(".py")
        allowed = GRADING_STAGES[: GRADING_STAGES.index(stage) + 1]
        for name in (name.split(".") for name in imports(path)):
            assert name[:2] != ["pokerlab", "grading"] or name[2] in allowed, (path, name)


def test_the_root_files_import_only_python_and_each_other():
    for file in SOLUTION:
        for module in (name.partition(".")[0] for name in imports(ROOT / file)):
            assert module in sys.stdlib_module_names or f"{module}.py" in SOLUTION


def test_links():
    for page in PAGES:
        for file, anchor in re.findall(
            r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            text = (page.parent / (file or page.name)).read_text("utf-8", "replace").lower()
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in text, (page, anchor)


def examples(page):
    """Yield each command, and the output shown for it, if any."""
    for kind, block in re.findall(r"(?ms)^ *```(sh|console)\n(.*?)^ *```", page.read_text("utf-8")):
        if kind == "sh":
            yield from ((line, None) for line in block.splitlines())
        else:
            yield from (example.split("\n", 1) for example in re.split(r"(?m)^\$ ", block)[1:])


@pytest.mark.sampled("README.md", "gradescope.md")
@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize("page", [p for p in PAGES if list(examples(p))], ids=lambda p: p.name)
def test_commands_in_the_docs(page, tmp_path):
    download = zip_of(under("sample_1_2_", SOLUTION))
    book = "Student,ID,Section,Project 4 (5150)\nSample,1,,\n"
    write(tmp_path, {**SOLUTION, "submissions.zip": download, "late.zip": download})
    write(tmp_path, {"gradebook.csv": book})
    shell = f'python3() {{ "{sys.executable}" "$@"; }}; pokerlab() {{ python3 -m pokerlab "$@"; }}'
    for command, shown in examples(page):
        # These take minutes, need the network, or would start this suite again.
        if re.search("scripts/test|pip install|benchmarks/|\\.ci/run", command):
            assert all((ROOT / word).exists() for word in command.split() if "/" in word[:11])
            continue
        command = command.replace("pokerlab grade ", "pokerlab grade --no-sandbox ")
        done = run("bash", "-c", f"{shell}; {command}", cwd=tmp_path, env={"PYTHONPATH": str(ROOT)})
        assert done.returncode == 0, (command, done.stderr)
        assert not shown or doctest.OutputChecker().check_output(
            shown, done.stdout, doctest.ELLIPSIS
        )
