"""Copies are pointed out, and honest work is not.

After a change to the root files, run this file with a NAME, and with `.` and `tests` on PYTHONPATH.
That adds their fingerprint to public.json. The earlier ones stay: they are public too.
"""

import ast
import json
import re
import sys

import pytest
from helpers import honest
from helpers.classroom import work
from helpers.corpus import checked
from helpers.support import ROOT, SOLUTION, VOICES

from pokerlab.grading.similarity.fingerprints import fingerprint

PUBLIC = ROOT / "pokerlab" / "grading" / "similarity" / "public.json"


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
    constructor = "def __init__(self, the_array):\n        self._cards = list(the_array)\n"
    constructor += "        self.hand_type = UNCLASSIFIED\n\n    def classify"
    pokerhand = starter["pokerhand.py"].replace("def classify", constructor)
    begun = {
        "card.py": honest.answer(0)["card.py"],
        "pokerhand.py": pokerhand.replace("PokerHand:", "PokerHand(Deck):"),
    }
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
    assert status == 0 and "alike" in printed and "structure 100%" in room.text("report.html")
    assert "ann" not in room.text("feedback/bo.txt")


def test_one_copied_file_even_with_a_syntax_error_and_from_an_earlier_download(room):
    theirs = VOICES["one_method"]["test2b.py"]
    room.grade({"ann/": honest.answer(1) | {"test2b.py": theirs + "oops("}})
    room.grade({"bo/": honest.answer(2) | {"test2b.py": "oops(\n" + theirs}})
    assert "to ann: test2b.py 100%, pokerhand.py 7" in room.column("review")["bo"]


def test_unfinished_work_that_is_identical_below_its_headers_is_pointed_out(room):
    def unfinished(seed, author, line_end="\n"):
        files = {name: honest.STARTER[name] for name in SOLUTION}
        files |= {name: honest.answer(seed)[name] for name in ("card.py", "pokerhand.py")}
        return {
            name: re.sub("Name: .*", f"Name: {author}", text).replace("\n", line_end)
            for name, text in files.items()
        }

    ann, bo, cy = unfinished(0, "Ann A"), unfinished(0, "Bo B", "\r\n"), unfinished(1, "Cy C")
    room.grade({"ann/": ann, "bo/": bo, "cy/": cy})
    review = room.column("review")
    assert "to bo: pokerhand.py 100%" in review["ann"] and "to ann: " in review["bo"]
    assert review["cy"] == "" and len(list(room.out.glob("pairs/*"))) == 1


def matches(room):
    """Return the classmates that each student is shown with, in order."""
    return {who: re.findall(r" to (\w+):", text) for who, text in room.column("review").items()}


def test_each_student_is_shown_with_their_closest_match(room):
    ann = VOICES["one_method"]
    bo = ann | {"pokerhand.py": honest.answer(2)["pokerhand.py"]}
    cy = bo | {"pokerhand.py": bo["pokerhand.py"].replace("a == b == c:", "a == c:")}
    room.grade({"ann/": ann, "bo/": bo, "cy/": cy})
    assert matches(room) == {"ann": ["bo"], "bo": ["cy", "ann"], "cy": ["bo"]}


def test_among_copies_with_one_structure_the_closest_has_the_most_identical_lines(room):
    files = VOICES["while_loops"]
    cy = files | {"test3.py": files["test3.py"] + "# The end.\n"}
    room.grade({"ann/": disguised(files), "bo/": files, "cy/": cy})
    assert matches(room)["cy"][0] == "bo" and matches(room)["bo"][0] == "cy"


def test_a_file_that_only_two_of_a_cluster_share_gets_its_own_pair(room):
    # Bo and Cy are each closest to Ann, but they have a test3.py that is not hers.
    ann = VOICES["one_method"] | {"test3.py": honest.STARTER["test3.py"]}
    test3 = {"test3.py": honest.answer(1)["test3.py"]}
    bo = ann | test3 | {"pokerhand.py": VOICES["many_helpers"]["pokerhand.py"]}
    cy = ann | test3 | {"test2a.py": VOICES["set_up"]["test2a.py"] + VOICES["set_up"]["test3.py"]}
    room.grade({"ann/": ann, "bo/": bo, "cy/": cy})
    assert matches(room)["bo"] == ["ann", "cy"] and matches(room)["cy"] == ["ann", "bo"]
    assert len(list(room.out.glob("pairs/*"))) == 3


def test_many_copies_make_one_pair_each(room):
    room.grade({f"sample{n}/": VOICES["while_loops"] for n in range(14)})
    assert all(matches(room).values()) and len(list(room.out.glob("pairs/*"))) == 13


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
