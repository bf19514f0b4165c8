"""settings, starter and gradescope: what a teacher makes before the term."""

from argparse import Namespace
from importlib.util import find_spec

from pokerlab.assignment.settings import Assignment, default_settings
from pokerlab.checker.packaging.bundle import write_starter
from pokerlab.grading.gradescope import autograder
from pokerlab.text import printable

_PAGE = "assignment.html"


def settings(options: Namespace) -> int:
    with options.file.open("xb") as file:
        file.write(default_settings().encode())
    print(printable(f"Wrote {options.file}. Edit it, then give each command: --settings FILE"))
    return 0


def starter(options: Namespace, assignment: Assignment) -> int:
    pages = {}
    advice = f"For {_PAGE} too, run `pip install .` in the clone, and make the folder again."
    if find_spec("markdown_it"):
        from pokerlab.grading.handout import handout_page

        pages[_PAGE] = handout_page(assignment)
        advice = f"The handout to post or print is {_PAGE}."
    names = write_starter(options.folder, assignment, pages)
    print(printable(f"Wrote {len(names)} files in {options.folder}."), advice, sep="\n")
    print("Students run this in that folder to see their score: python3 check.pyz")
    return 0


def gradescope(options: Namespace, assignment: Assignment) -> int:
    if options.file.suffix.lower() != ".zip":
        raise ValueError(f"{options.file}: Gradescope takes a .zip, so end the name with that")
    content = autograder(assignment)
    with options.file.open("xb") as file:
        file.write(content)
    print(printable(f"Wrote {options.file}."), end=" ")
    print(f"Upload it as the autograder of a {assignment.total}-point assignment.")
    return 0
