"""Whose files are whose, and which of them count. Nothing is run here."""

import stat
import zipfile

import pytest
from support import SOLUTION, under, write, zip_of

from pokerlab.checker import submission
from pokerlab.checker.archives import listing
from pokerlab.checker.submission import gather, load, module_of
from pokerlab.grading.sites import roster

SEVEN = dict.fromkeys(SOLUTION, "new")
OLD = dict.fromkeys(SOLUTION, "old")


def summary(student):
    try:
        found = gather(student.entries)
    except ValueError as error:
        return str(error)
    assert {name: data.decode() for name, data in found.files.values()} == SEVEN
    return " ".join(student.flags + found.flags) or "ok"


@pytest.fixture(params=["zip", "folder", "zip of a folder"])
def read(request, tmp_path):
    def reader(files):
        path = tmp_path / "download"
        if request.param == "folder":
            write(path, files)
        else:
            path.write_bytes(zip_of(files if request.param == "zip" else under("class/", files)))
        with listing(path) as entries:
            students, strays = roster(entries)
            return {(s.name, s.id, s.late): summary(s) for s in students}, strays

    return reader


def test_canvas(read):
    renamed = {name.replace(".py", "-1.py"): text for name, text in SEVEN.items()}
    found, strays = read(
        under("samplea_11_900_", SEVEN)
        | under("samplea_LATE_12_901_", renamed)
        | {"sample_é_13_902_my project-2.zip": zip_of(under("p4/src/", SEVEN))}
        | under("anon_aB3dE_903_", SEVEN)
        | under("LATE_anon_12345_904_", SEVEN)
        | under("sampleb_14_1000_", renamed)
        | {"sampleb_14_999_card.py": "old"}
        | {"samplec_15_text.html": "", "sampled_LATE_16_link.html": ""}
        | {"samplee_17_905_p4.rar": "Rar!", "samplef_18_906_p4.zip": "PK", "notes.txt": ""}
    )
    expected = {
        ("samplea", "11", False): "ok",
        ("samplea", "12", True): "ok",
        ("sample_é", "13", False): "ok",
        ("anonymous", "anon_aB3dE", False): "ok",
        ("anonymous", "anon_12345", True): "ok",
        ("sampleb", "14", False): "Several versions of card.py",
        ("samplec", "15", False): "Found only: text.html",
        ("sampled", "16", True): "Found only: link.html",
        ("samplee", "17", False): "p4.rar was not opened",
        ("samplef", "18", False): "p4.zip cannot be read",
    }
    assert found.keys() == expected.keys() and strays == ["notes.txt"]
    assert [key for key in found if expected[key] not in found[key]] == []


def test_brightspace(read):
    one = "101-77 - Sample A - "
    assert read(
        under(f"{one}Sep 30, 2026 1159 PM/", OLD)
        | under(f"{one}Oct 1, 2026 1205 AM/", OLD)
        | under(f"{one}Oct 1, 2026 926 AM/", SEVEN | {"card.py": "old"})
        | {f"{one}Oct 1, 2026 1201\u202fPM/card.py": "new", "index.html": ""}
        | under("102-77 - Sample A - 24 September, 2026 2126/", SEVEN)
        | under("103-77 - Sample - Two - Sep 24, 2026 926 PM - ", SEVEN)
    ) == (
        {
            ("Sample A", "101", False): "ok",
            ("Sample A", "102", False): "ok",
            ("Sample - Two", "103", False): "ok",
        },
        [],
    )


def test_moodle(read):
    found, _ = read(
        under("Sámple A_1_assignsubmission_file/", SEVEN)
        | {"Sámple A_1_assignsubmission_onlinetext/onlinetext.html": ""}
        | under("Sámple A_2_assignsubmission_file_/", SEVEN)
        | under("Sample B_3_assignsubmission_file_", SEVEN)
        | {"Participant_4_assignsubmission_file_p4.zip": zip_of(SEVEN)}
    )
    names = ["Sámple A", "Sámple A", "Sample B", "Participant"]
    assert found == {(name, str(n), False): "ok" for n, name in enumerate(names, 1)}


def test_blackboard(read):
    one = "Project_4_sample_a_attempt_2026-09-24-"
    found, _ = read(
        under(f"{one}09-00-00_", OLD)
        | under(f"{one}21-26-05_", SEVEN)
        | {f"{one}21-26-05.txt": "Name: Sample A (sample_a)\r\nAssignment: Project_4\r\n"}
        | under("Project_4_other2_attempt_2026-09-24-21-26-05_", SEVEN)
        | {"Project_4_other3_attempt_2026-09-24-21-26-05.txt": ""}
    )
    assert found.pop(("other3", "other3", False)).endswith("There are no files.")
    assert found == {("Sample A", "sample_a", False): "ok", ("other2", "other2", False): "ok"}


def test_plain_with_clutter(read):
    clutter = [
        *("__MACOSX/card.py", "._card.py", ".DS_Store", "__pycache__/card.py"),
        *("env/lib/site-packages/card.py", ".venv/card.py", "venv/constants.py"),
    ]
    messy = SEVEN | dict.fromkeys(clutter, "old")
    found, strays = read(
        under("a/", messy | {"project4.zip": zip_of(OLD)})
        | {"b.zip": zip_of({"inner.zip": zip_of(under("x\\y\\", messy))})}
        | under("c/project4/", SEVEN)
        | {"c/card.py": "old", "d/.DS_Store": "", "e.tar.gz": "", "__MACOSX/._b.zip": ""}
    )
    assert strays == [] and [name for name, *_ in found] == list("abcde")
    a, b, c, d, e = found.values()
    assert (a, b, c) == ("ok", "ok", "Several versions of card.py; project4/card.py was used.")
    assert "no files" in d and "not opened" in e


def test_a_class_of_one(tmp_path):
    with listing(write(tmp_path, under("sample/project4/", SEVEN))) as entries:
        assert [student.name for student in roster(entries)[0]] == ["sample"]


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("PokerHand.py", "pokerhand"),
        ("poker_hand.PY", "pokerhand"),
        ("card (1).py", "card"),
        ("card.py.txt", "card"),
        ("card - Copy (2).py", "card"),
        ("test 3.py", "test3"),
        ("test3-1.py", "test3"),
        ("test_card.py", None),
        ("card.pyc", None),
        ("card", None),
    ],
)
def test_names(name, module):
    assert module_of(name) == module


def test_accents_in_a_zip_made_by_macos(tmp_path):
    content = zip_of({"Sampleee/card.py": ""}).replace(b"Sampleee", "Sample\u0301".encode())
    with listing(write(tmp_path, {"c.zip": content}) / "c.zip") as entries:
        assert roster(entries)[0][0].name == "Samplé"


def test_no_entry_escapes_and_no_link_is_followed(tmp_path):
    secret = write(tmp_path, {"secret/card.py": "secret"}) / "secret" / "card.py"
    link = zipfile.ZipInfo("card.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files = {
        "../../escaped.py": "",
        f"{tmp_path}/absolute.py": "",
        "deck.py": "",
        link: str(secret),
    }
    folder = write(tmp_path / "a" / "b", {"p.zip": zip_of(files)})
    (write(tmp_path / "linked", {"deck.py": ""}) / "card.py").symlink_to(secret)
    (tmp_path / "linked" / "more").symlink_to(secret.parent)
    before = set(tmp_path.rglob("*"))
    for found in (load(folder / "p.zip"), load(tmp_path / "linked")):
        assert "card" not in found.files and "card.py is a link" in found.flags[0]
    assert set(tmp_path.rglob("*")) == before


def nested(depth):
    return {"in.zip": zip_of(nested(depth - 1))} if depth else SEVEN


def claiming(size):
    """A zip that says it unpacks to this many bytes."""
    content = bytearray(zip_of({"card.py": "", "big": ""}))
    place = content.rindex(b"PK\x01\x02") + 24
    content[place : place + 4] = size.to_bytes(4, "little")
    return bytes(content)


LIMITS = {
    "256 KB": (submission.MAX_SOURCE, lambda n: zip_of({"card.py": "#" * n})),
    "3 zips within": (submission.MAX_NESTING, lambda n: zip_of(nested(n))),
    "1,024 MB": (submission.MAX_BYTES, claiming),
    "50 zips": (
        submission.MAX_ZIPS,
        lambda n: zip_of({f"{k}.zip": zip_of(SEVEN) for k in range(n)}),
    ),
    "50,000 files": (
        submission.MAX_FILES,
        lambda n: zip_of({"card.py": ""} | {f"venv/{k}": "" for k in range(n - 1)}, 0),
    ),
}


@pytest.mark.parametrize("words", LIMITS)
def test_each_limit_from_both_sides(words, tmp_path):
    limit, make = LIMITS[words]
    write(tmp_path, {"at.zip": make(limit), "over.zip": make(limit + 1)})
    assert "card" in load(tmp_path / "at.zip").files
    with pytest.raises(ValueError, match=f"over the limit of {words}"):
        load(tmp_path / "over.zip")


def test_the_limits_on_helpers_and_on_a_table_of_contents(tmp_path, monkeypatch):
    helpers = {f"helper{n}.py": "" for n in range(51)} | {"get_pip.py": "#" * 300_000}
    write(tmp_path, {"p.zip": zip_of(SEVEN | helpers)})
    assert len(load(tmp_path / "p.zip").files) == 7 + 50
    monkeypatch.setattr("pokerlab.checker.archives.MAX_LISTING", 1000)
    with pytest.raises(ValueError, match="its list of files is over"):
        load(tmp_path / "p.zip")


def test_unusual_compression_is_refused(tmp_path):
    with pytest.raises(ValueError, match="unusual way"):
        load(write(tmp_path, {"p.zip": zip_of(SEVEN, zipfile.ZIP_BZIP2)}))


def test_a_stray_file_does_not_merge_a_sites_class_into_one_student(read):
    found, strays = read(under("a_1_10_", SEVEN) | under("b_2_11_", SEVEN) | {"card.py": ""})
    assert (found, strays) == ({("a", "1", False): "ok", ("b", "2", False): "ok"}, ["card.py"])


def test_a_zip_with_an_impossible_offset_is_refused(tmp_path):
    info = zipfile.ZipInfo("card.py")
    info.extra = b"\x99\x99\x08\x00" + b"\xff" * 8
    content = bytearray(zip_of({info: "x"}).replace(b"\x99\x99", b"\x01\x00"))  # Now a zip64 field.
    place = content.rindex(b"PK\x01\x02") + 42
    content[place : place + 4] = b"\xff" * 4  # "The offset is in that field."
    with pytest.raises(ValueError, match="cannot be read"):
        load(write(tmp_path, {"p.zip": bytes(content)}))
