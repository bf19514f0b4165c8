"""Copies are pointed out, and honest work is not.

After a change to the root files, `python tests/test_copies.py NAME` (with the repository on
PYTHONPATH) adds their fingerprint to public.json. The earlier ones stay: they are public too.
"""

import ast
import json
import sys

import honest
import pytest
from classroom import room_fixture, work  # noqa: F401
from corpus import checked
from support import ROOT, SOLUTION

from pokerlab.grading.similarity.fingerprints import fingerprint

PUBLIC = ROOT / "pokerlab" / "grading" / "similarity" / "public.json"
VOICES = {
    folder.name: {path.stem: path.read_text(encoding="utf-8") for path in folder.glob("*.py.txt")}
    for folder in sorted((ROOT / "tests" / "voices").iterdir())
    if folder.is_dir()
}


def of_the_root_files():
    return fingerprint({name.removesuffix(".py"): text for name, text in SOLUTION.items()})


def disguised(files):
    """Rename all that the author named, drop every comment, and lay the code out afresh."""

    def disguise(text):
        nodes = list(ast.walk(tree := ast.parse(text)))
        own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
        own |= {n.name for n in nodes if isinstance(n, ast.FunctionDef) and "__" not in n.name}
        own -= {"classify", "rank", "suit", "deal", "shuffle", "main", "hand_type"}
        for node in nodes:
            for field in ("id", "arg", "name", "attr"):
                if getattr(node, field, None) in own:
                    setattr(node, field, f"{getattr(node, field)}_mine")
            if isinstance(node, ast.FunctionDef):
                node.returns = None
                node.body.insert(0, ast.Expr(ast.Constant("All my own words.")))
            if isinstance(node, ast.ClassDef):
                node.body.reverse()
        return "__author__ = 'Somebody Else'\n" + ast.unparse(tree).replace("    ", "\t")

    return {name: disguise(text) for name, text in files.items()}


def test_the_root_files_are_among_the_public_answers():
    models = json.loads(PUBLIC.read_bytes())["models"]
    assert of_the_root_files() in models.values(), __doc__
    assert "ec98080" in models


def test_the_honest_answers_are_right():
    assert checked(honest.answer(0)).score == 100


def test_no_honest_answer_is_pointed_out(room):
    answers = {f"follower{seed}/": honest.answer(seed) for seed in range(40)}
    answers |= {f"{name}/": files for name, files in VOICES.items()}
    # Those who did little or nothing are alike too.
    starter = {name: honest.STARTER[name] for name in SOLUTION}
    begun = {name: honest.answer(0)[name] for name in ("card.py", "pokerhand.py")}
    answers |= {
        "idle1/": starter,
        "idle2/": starter,
        "begun1/": starter | begun,
        "begun2/": starter | begun,
    }
    status, printed = room.grade(answers)
    assert status == 0, printed
    assert set(room.column("review").values()) == {""} and len(room.rows()) == len(answers)


@pytest.mark.sampled("while_loops", "pytest_style")
@pytest.mark.parametrize("files", [*VOICES.values(), honest.answer(1)], ids=[*VOICES, "follower"])
def test_a_disguised_copy_is_pointed_out_and_costs_nothing(room, files):
    status, printed = room.grade({"ann/": files, "bo/": disguised(files), "cy/": honest.answer(2)})
    review = room.column("review")
    assert "to bo: pokerhand.py 100%" in review["ann"] and "to ann: " in review["bo"]
    assert review["cy"] == "" and set(room.column("total").values()) == {"100"}
    assert status == 0 and "alike" in printed and "100% in form" in room.text("report.html")
    assert "ann" not in room.text("feedback/bo.txt")


def test_one_copied_file_even_with_a_syntax_error_and_from_an_earlier_download(room):
    theirs = VOICES["one_method"]["test2b.py"]
    room.grade({"ann/": honest.answer(1) | {"test2b.py": theirs + "oops("}})
    room.grade({"bo/": honest.answer(2) | {"test2b.py": "oops(\n" + theirs}})
    assert "to ann: test2b.py 100%, pokerhand.py 7" in room.column("review")["bo"]


def test_the_public_answer_is_pointed_out(room):
    one_file = honest.answer(1) | disguised({"pokerhand.py": SOLUTION["pokerhand.py"]})
    room.grade({"ann/": disguised(SOLUTION), "bo/": one_file})
    review = room.column("review")
    assert "model answer: pokerhand.py 100%, test2a.py 100%" in review["ann"]
    assert "model answer: pokerhand.py 100%" in review["bo"] and review["bo"].count("100%") == 1


@pytest.mark.parametrize(
    ("ann", "bo", "header", "flagged"),
    [
        ("sampleann_1_11_", "otherbo_2_12_", "Name: Ann Sample", True),
        ("sampleann_1_11_", "otherbo_2_12_", "Author: Ann B. Sample", True),
        ("Ann Sámple/", "Bo Other/", "SAMPLE, ANN - Project 4", True),
        ("ann/", "bo/", "Name: Ann Sample", True),
        ("ann/", "bo/", "Name: Ann", True),
        ("ann/", "aother/", "Name: Ann Other", False),
        ("sampleann_1_11_", "sampleann_2_12_", "Name: Ann Sample", False),
        ("Ann Sample/", "Ann Sample Other/", "Name: Ann Sample Other", False),
        ("may/", "bo/", "Date: May 4", False),
    ],
)
def test_a_classmates_name_in_a_header(room, ann, bo, header, flagged):
    room.grade({ann: work(0, "Name: Ann Sample"), bo: work(0, header)})
    reviews = [review for review in room.column("review").values() if review]
    assert len(reviews) == flagged and all("header of card.py" in review for review in reviews)


if __name__ == "__main__":
    public = json.loads(PUBLIC.read_bytes())
    public["models"][sys.argv[1]] = of_the_root_files()
    PUBLIC.write_bytes(json.dumps(public, sort_keys=True).encode() + b"\n")
