"""Whose files are whose, and which of them count. Nothing is run here."""

import random
import stat
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from helpers.support import ROOT, SOLUTION, under, write, zip_of

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import starter_files
from pokerlab.checker.packaging.bundle import package_files
from pokerlab.checker.reading import student_files, unpacking
from pokerlab.checker.reading.archives import listing
from pokerlab.checker.reading.student_files import module_of
from pokerlab.checker.reading.submission import gather, load
from pokerlab.grading.common.decoding import zip_names
from pokerlab.grading.downloads.finding import find_submissions, load_one

SEVEN = dict.fromkeys(SOLUTION, "new")
OLD = dict.fromkeys(SOLUTION, "old")


def summary(student):
    try:
        found = gather(student.entries)
    except ValueError as error:
        return str(error)
    assert {name: data.decode() for name, data in found.files.values()} == SEVEN
    return " ".join(student.warnings + found.warnings) or "ok"


def sorted_out(path, look=summary, site=None):
    with listing(path, None, zip_names) as entries, ExitStack() as stack:
        found = find_submissions("download", entries, stack, site)
        seen = [((s.owner.name, s.owner.id, s.owner.late), look(s)) for s in found.submissions]
    return sorted(seen), found.strays


@pytest.fixture(params=["zip", "folder", "zip of a folder"])
def read(request, tmp_path):
    def reader(files, **options):
        path = tmp_path / "download"
        if request.param == "folder":
            write(path, files)
        else:
            path.write_bytes(zip_of(files if request.param == "zip" else under("class/", files)))
        seen, strays = sorted_out(path, **options)
        assert len(dict(seen)) == len(seen)
        return dict(seen), [name.removeprefix("class/") for name in strays]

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
        ("sampleb", "14", False): "Not used: card.py",
        ("samplec", "15", False): "Found only: text.html",
        ("sampled", "16", True): "Found only: link.html",
        ("samplee", "17", False): "p4.rar was not opened",
        ("samplef", "18", False): "p4.zip cannot be read",
    }
    assert found.keys() == expected.keys() and strays == ["notes.txt"]
    assert [key for key in found if expected[key] not in found[key]] == []


def graded(room, files):
    """Give each student's name, and the files that were graded from all their submissions."""
    room.grade(room.file("d.zip", zip_of(files)))
    found = {}
    for number, row in room.rows().items():
        folder = room.out / "submissions" / Path(row["feedback"]).stem
        found[number] = row["student"], {p.name: p.read_text("utf-8") for p in folder.glob("*")}
    return found


def test_brightspace(room):
    one = "101-77 - Sample A - "
    found = graded(
        room,
        under(f"{one}Sep 30, 2026 1159 PM/", OLD)
        | under(f"{one}Oct 1, 2026 1205 AM/", OLD)
        | under(f"{one}Oct 1, 2026 926 AM/", SEVEN | {"card.py": "old"})
        | {f"{one}Oct 1, 2026 1201\u202fPM/card.py": "new", "index.html": ""}
        | under("102-77 - Sample A - 24 September, 2026 2126/", SEVEN)
        | under("103-77 - Sample - Two - Sep 24, 2026 926 PM - ", SEVEN),
    )
    names = {"101": "Sample A", "102": "Sample A", "103": "Sample - Two"}
    assert found == {number: (name, SEVEN) for number, name in names.items()}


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


def test_blackboard(room):
    one = "Project_4_sample_a_attempt_2026-09-24-"
    found = graded(
        room,
        under(f"{one}09-00-00_", OLD)
        | under(f"{one}21-26-05_", SEVEN)
        | {f"{one}21-26-05.txt": "Name: Sample A (sample_a)\r\nAssignment: Project_4\r\n"}
        | under("Project_4_other2_attempt_2026-09-24-21-26-05_", SEVEN)
        | {"Project_4_other3_attempt_2026-09-24-21-26-05.txt": ""},
    )
    assert found.pop("other3") == ("other3", {})
    assert found == {"sample_a": ("Sample A", SEVEN), "other2": ("other2", SEVEN)}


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
    assert "Not used: project4.zip/card.py, " in a and b == "ok"
    assert c == "Several versions of a file were found. Not used: card.py."
    assert "no files" in d and "not opened" in e


def test_a_class_of_one(tmp_path):
    found, _ = sorted_out(write(tmp_path, under("sample/project4/", SEVEN)))
    assert found == [(("sample", "", False), "ok")]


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
    ((who, _),), _ = sorted_out(write(tmp_path, {"c.zip": content}) / "c.zip", look=bool)
    assert who[0] == "Samplé"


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
        assert "card" not in found.files and "card.py is a link" in found.warnings[0]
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
    "256 KB": (student_files.MAX_SOURCE, lambda n: zip_of({"card.py": "#" * n})),
    "3 zips within": (unpacking.MAX_NESTING, lambda n: zip_of(nested(n))),
    "1,024 MB": (unpacking.MAX_BYTES, claiming),
    "50 zips": (
        unpacking.MAX_ZIPS,
        lambda n: zip_of({f"{k}.zip": zip_of(SEVEN) for k in range(n)}),
    ),
}


@pytest.mark.parametrize("words", LIMITS)
def test_each_limit_from_both_sides(words, tmp_path):
    limit, make = LIMITS[words]
    write(tmp_path, {"at.zip": make(limit), "over.zip": make(limit + 1)})
    assert "card" in load(tmp_path / "at.zip").files
    with pytest.raises(ValueError, match=f"over the limit of {words}"):
        load(tmp_path / "over.zip")


def test_the_limit_on_files(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILES", 8)
    assert load(write(tmp_path, SEVEN | {"notes.txt": ""})).files
    with pytest.raises(ValueError, match="over the limit of 8 files"):
        load(write(tmp_path, {"more.txt": ""}))


def test_the_limits_on_helpers_and_on_a_table_of_contents(tmp_path, monkeypatch):
    helpers = {f"helper{n}.py": "" for n in range(51)} | {"get_pip.py": "#" * 300_000}
    write(tmp_path, {"p.zip": zip_of(SEVEN | helpers)})
    assert len(load(tmp_path / "p.zip").files) == 7 + 50
    monkeypatch.setattr("pokerlab.checker.reading.archives.MAX_LISTING", 1000)
    with pytest.raises(ValueError, match="its list of files is over"):
        load(tmp_path / "p.zip")


def test_unusual_compression_is_refused(tmp_path):
    with pytest.raises(ValueError, match="compression method"):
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


ZIPPED = zip_of(SEVEN)
BRIGHTSPACE = "123456-7654321 - Ann Sample - Sep 24, 2026 926 PM"
NUMBERED = "123456-7654321 - N0123456 - Ann Sample- 24 September, 2026 926 PM"


@pytest.mark.parametrize(
    ("prefix", "name", "number", "sent"),
    [
        ("sampleann_4242_9001_", "sampleann", "4242", ""),
        ("sampleann_LATE_4242_9001_", "sampleann", "4242", ""),
        ("anon_aB3dE_9001_", "anonymous", "anon_aB3dE", ""),
        ("20067930_4242_9001_", "20067930", "4242", ""),
        ("20067930_LATE_4242_9001_", "20067930", "4242", ""),
        ("team_3_4244_9100_", "team_3", "4244", ""),
        ("team_3_LATE_4244_9100_", "team_3", "4244", ""),
        ("sample_ann4242_question_77_9001_", "sample_ann", "4242", ""),
        ("Ann Sample_55_assignsubmission_file/", "Ann Sample", "55", ""),
        ("Ann Sample_55_assignsubmission_file_/", "Ann Sample", "55", ""),
        ("Ann Sample_55_assignsubmission_file_", "Ann Sample", "55", ""),
        ("Teilnehmer-in_55_assignsubmission_file/", "Teilnehmer-in", "55", ""),
        (". Sample_1_assignsubmission_file/", ". Sample", "1", ""),
        (". Sample_1_assignsubmission_file_", ". Sample", "1", ""),
        (f"{BRIGHTSPACE}/", "Ann Sample", "123456", "2026-09-24 21:26"),
        (f"{BRIGHTSPACE} - ", "Ann Sample", "123456", "2026-09-24 21:26"),
        (f"{NUMBERED} - ", "Ann Sample", "123456", "2026-09-24 21:26"),
        ("123456-7654321 - Ann Sample - 24 déc. 2026 2126/", "Ann Sample", "123456", ""),
        ("Project 4_as1_attempt_2026-09-24-21-26-05_", "as1", "as1", "2026-09-24 21:26:05"),
        ("Project 4_as1_poging_2026-09-24-21-26-05_", "as1", "as1", "2026-09-24 21:26:05"),
    ],
)
@pytest.mark.parametrize("files", [SEVEN, {"project4.zip": ZIPPED}, {"4_ann.zip": ZIPPED}])
def test_each_form_of_name(tmp_path, prefix, name, number, sent, files):
    path = write(tmp_path, {"d.zip": zip_of(under(prefix, files))}) / "d.zip"
    found = sorted_out(path, lambda student: (summary(student), student.owner.sent))
    assert found == ([((name, number, "LATE" in prefix), ("ok", sent))], [])
    assert {data for _, data in load_one(path).files.values()} == {b"new"}


def test_a_translated_receipt_names_the_student(read):
    stem = "Project_4_van_sample_poging_2026-09-24-21-26-05"
    files = under(f"{stem}_", SEVEN) | {f"{stem}.txt": "Naam: Ann van Sample (van_sample)\n"}
    assert read(files) == ({("Ann van Sample", "van_sample", False): "ok"}, [])


@pytest.mark.parametrize(
    "names",
    [
        ["CS_101_01_ann/", "CS_101_01_bo/"],
        ["cs_101_11_ann/", "cs_101_11_bo/"],
        ["cs_101_11_ann.zip", "cs_101_11_bo.zip", "cs_102_11_cy.zip"],
        ["Project_4_1001_Ann.zip", "Project_4_1002_Bo.zip"],
        ["project_4_1001_ann.zip", "project_4_1002_bo.zip"],
        ["CS_101_1001_project4.zip", "CS_101_1002_project4.zip"],
        ["Project_4_1001_Ann.zip"],
        ["hw_4_1001_ann.zip"],
        ["ann_2026_4_p4.zip", "bo_2026_5_project.zip"],
        [f"p{number}/" for number in range(12)],
        ["2026_09_24_ann/", "2026_09_24_bo/", "2026_10_25_cy/"],
        ["ann/", "bo/", "cy_4_2026_project.zip"],
        ["1001/", "1002/"],
        ["s1/", "s2/"],
        ["submission_1001/", "submission_1002/"],
        [". Sample/", "ann/"],
    ],
)
def test_names_that_people_chose_are_not_taken_for_a_sites(read, names):
    files = {}
    for name in names:
        files |= under(name, SEVEN) if name.endswith("/") else {name: ZIPPED}
    expected = {(name.rstrip("/").removesuffix(".zip"), "", False): "ok" for name in names}
    assert read(files) == (expected, [])


def test_canvas_ids_are_found_among_other_numbers(read):
    names = ["ann_512_9001234_20067930_p4", "team_101_424401_9100234_p4", "bo_424302_9002345_p4"]
    found, _ = read({f"{name}.zip": ZIPPED for name in names})
    assert [who[:2] for who in found] == [("ann", "512"), ("bo", "424302"), ("team_101", "424401")]


def test_zips_saved_from_mail_into_one_folder_are_students(read):
    assert len(read({"project4.zip": ZIPPED, "project4 (1).zip": ZIPPED})[0]) == 2


@pytest.mark.parametrize(
    "files",
    [
        SEVEN | {"project4.zip": ZIPPED, "project4-2.zip": ZIPPED},
        {"src/card.py": "", "src/pokerhand.py": "", "tests/test2a.py": ""},
    ],
)
def test_one_project_is_not_a_class(tmp_path, files):
    with pytest.raises(ValueError, match="use pokerlab check"):
        sorted_out(write(tmp_path, files))


def test_the_site_can_be_given(read):
    files = {"ann_1_2_p.zip": ZIPPED, "bo_3_4_p.zip": ZIPPED}
    assert [name for name, *_ in read(files)[0]] == ["ann", "bo"]
    assert [name for name, *_ in read(files, site="plain")[0]] == ["ann_1_2_p", "bo_3_4_p"]
    with pytest.raises(ValueError, match="nothing in it has a name from Moodle"):
        read(files, site="Moodle")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp932", ["表太郎", "表花子"]),
        ("cp950", ["許一文", "許二山"]),
        ("cp437", ["José", "Müller"]),
    ],
)
@pytest.mark.parametrize("slash", ["/", "\\"])
def test_names_in_the_code_page_of_whoever_zipped_them(tmp_path, encoding, names, slash):
    placeholders = {
        mark * len(name.encode(encoding)): name for mark, name in zip("QW", names, strict=True)
    }
    content = zip_of({f"{s}{slash}{file}": "new" for s in placeholders for file in SEVEN}, 0)
    for placeholder, name in placeholders.items():
        content = content.replace(placeholder.encode(), name.encode(encoding))
    found, _ = sorted_out(write(tmp_path, {"d.zip": content}) / "d.zip")
    assert found == [((name, "", False), "ok") for name in sorted(names)]


def own_files(name):
    return dict.fromkeys(SEVEN, name)


def whose(student):
    return {data.decode() for _, data in gather(student.entries).files.values()}


PREFIXES = [
    lambda name, n: f"{name.lower().replace(' ', '')}_{4000 + n}_{90000 + n}_",
    lambda name, n: f"{name}_{n}_assignsubmission_file/",
    lambda name, n: f"{name}_{n}_assignsubmission_file_",
    lambda name, n: f"{n}-77 - {name} - Sep 24, 2026 926 PM/",
    lambda name, n: f"{n}-77 - {name} - Sep 24, 2026 926 PM - ",
    lambda name, n: f"Project_4_user_{n}_attempt_2026-09-24-21-26-05_",
    lambda name, n: f"{name} {n}/",
    lambda name, n: f"CS_101_01_{name}{n}/",
]
PACKINGS = [
    lambda files: files,
    lambda files: {"project4.zip": zip_of(files)},
    lambda files: {"my work 2.zip": zip_of(under("hand in/project4/", files))},
    lambda files: {"a.zip": zip_of({"b.zip": zip_of(files | {"__MACOSX/._card.py": ""})})},
]
WRAPPINGS = [
    lambda files, name: under(f"{name}/", files),
    lambda files, name: {f"{name}.zip": zip_of(files)},
    lambda files, name: under(f"{name}/", files) | {"notes.txt": "", ".DS_Store": ""},
    lambda files, name: under(f"{name}/", files) | {"results/grades.csv": ""},
]


@pytest.mark.parametrize("seed", [*range(100), 687, 847])
def test_however_a_class_is_wrapped_each_student_comes_back_once(tmp_path, seed):
    dice = random.Random(seed)
    prefix, numbers, expected = dice.choice(PREFIXES), iter(range(1, 99)), []

    def wrapped(files, most):
        for _ in range(dice.randint(0, most)):
            name = dice.choice(["submissions", "CS 101 (1)", "Übung", "x_1_2_y", "project4"])
            files = dice.choice(WRAPPINGS[:: 2 if name == "x_1_2_y" else 1])(files, name)
        return files

    def section():
        files = {}
        for _ in range(dice.randint(2, 5)):
            name = dice.choice(["Ann Sample", "Bo Sample", "示例\u3000一", "Zoë O'Sample", "नमूना"])
            number = next(numbers)
            expected.append({str(number)})
            files |= under(prefix(name, number), dice.choice(PACKINGS)(own_files(str(number))))
        return files

    if dice.random() < 0.6:
        files = section()
    else:
        files = {}
        for name in ("Monday", "Tuesday"):
            files |= dice.choice(WRAPPINGS[:2])(wrapped(section(), 1), name)
    files = wrapped(files, 3)
    path = tmp_path / "download"
    write(path, files) if dice.random() < 0.5 else path.write_bytes(zip_of(files))
    found, strays = sorted_out(path, lambda student: sorted(whose(student)))
    assert sorted(owners for _, owners in found) == sorted(map(sorted, expected))
    assert {name.split("/")[-1] for name in strays} <= {"notes.txt", ""}


def test_what_lies_beside_a_class_is_listed(read):
    old_results = under("results/submissions/ann/", OLD) | {"results/.pokerlab/class.json": ""}
    students = under("all/ann/", SEVEN) | under("all/bo/", SEVEN)
    found, strays = read(students | old_results | {"notes.txt": "", "photos/a.jpg": ""})
    assert [name for name, *_ in found] == ["ann", "bo"]
    assert strays == ["notes.txt", "photos/", "results/"]


def test_a_wrapped_class_beside_the_teachers_own_files(read):
    files = under("all/ann/", SEVEN) | under("all/bo/", SEVEN) | {"all/pokerhand.py": ""}
    found, strays = read(files | under("project4/", SEVEN))
    assert [name for name, *_ in found] == ["ann", "bo", "project4"]
    assert "Is it a student's work?" in found["project4", "", False] and strays == [
        "all/pokerhand.py"
    ]


def test_loose_files_under_names_that_people_chose_are_not_merged_unsaid(tmp_path):
    write(tmp_path, under("all/hw_4_1001_ann_", SOLUTION) | under("all/hw_4_1002_bo_", SOLUTION))
    with pytest.raises(ValueError, match="found no students"):
        sorted_out(tmp_path / "all")
    assert "Several files could be pokerhand.py" in load(tmp_path).warnings[0]


def test_a_students_own_folders_are_not_a_class(read):
    halves = {f"{'checks' if 'test' in name else 'logic'}/{name}": "new" for name in SEVEN}
    files = under("ann/", halves) | under("bo/bo_v1/", SEVEN) | under("bo/bo_v2/", SEVEN)
    files |= under("cy/", SEVEN | {"shots/IMG_2026_1234_5.jpg": "", "run_1_2_out.txt": ""})
    assert read(files) == ({(name, "", False): "ok" for name in ("ann", "bo", "cy")}, [])


def test_a_folder_that_may_be_several_students_is_flagged(read):
    names = ["ann/", "bo/", "cy/", "extra/dee/", "extra/ed/"]
    found, _ = read({name + file: "new" for name in names for file in SEVEN})
    assert "may hold the work of 2 students" in found.pop(("extra", "", False))
    assert list(found.values()) == ["ok"] * 3


def test_a_folder_added_to_a_sites_download_is_flagged(read):
    found, _ = read(under("a_1_10_", SEVEN) | under("b_2_11_", SEVEN) | under("by mail/", SEVEN))
    assert "not named in the way that Canvas" in found["by mail", "", False] and len(found) == 3


STARTER = {name: text for name, text in starter_files(Assignment()).items() if name in SEVEN}
ENVIRONMENT = {"pyvenv.cfg": "", "bin/card.py": "old", "lib/x/constants.py": "old"}


@pytest.mark.parametrize(
    ("files", "flagged"),
    [
        ({"project4.zip": zip_of(SEVEN | {"pokerhand.py": "old"}), "pokerhand.py": "new"}, True),
        ({"project4.zip": zip_of(SEVEN | {"card.py": "old"}), "card.py": "new"}, True),
        ({"project4.zip": ZIPPED} | SEVEN, False),
        ({"project4.zip": zip_of(OLD), "project4-2.zip": ZIPPED}, True),
        ({"project4-9.zip": zip_of(OLD), "project4-10.zip": ZIPPED}, True),
        ({"project4.zip": zip_of(OLD), "project4 (1).zip": ZIPPED}, True),
        (STARTER | {"project4.zip": ZIPPED}, False),
        (SEVEN | {"project4.zip": zip_of(OLD), "broken.zip": "PK"}, True),
        ({"p.zip": zip_of(SEVEN | ENVIRONMENT)}, False),
        ({"p.zip": zip_of(under("venv/", SEVEN | ENVIRONMENT))}, False),
        ({"p.zip": zip_of(STARTER | under("mine/", SEVEN))}, False),
    ],
)
@pytest.mark.parametrize("prefix", ["ann/", "ann_1_{}_"])
def test_which_version_counts(tmp_path, files, flagged, prefix):
    numbered = {prefix.format(n) + name: data for n, (name, data) in enumerate(files.items(), 10)}
    ((_, flags),), _ = sorted_out(write(tmp_path, numbered))
    assert ("Several versions" in flags) if flagged else flags == "ok"


def test_an_old_zip_never_fills_a_gap_in_silence(tmp_path):
    six = {name: text for name, text in SEVEN.items() if name != "deck.py"}
    folder = write(tmp_path, six | {"project4.zip": ZIPPED})
    assert "deck" not in load(folder).files  # As check.pyz and submit read it.
    (warning,) = load_one(folder).warnings
    assert warning == "Taken from project4.zip, not from the files beside it: deck.py."


def test_a_virtual_environment_in_the_projects_own_folder(tmp_path):
    found = load(write(tmp_path / "p", SEVEN | ENVIRONMENT))
    assert (len(found.files), found.warnings) == (7, [])
    assert sorted_out(tmp_path) == ([(("p", "", False), "ok")], [])


def test_modules_under_names_of_their_own(tmp_path):
    files = {"poker game.py": "class PokerHand(Deck): pass", "cardb.py": "class Card: pass"}
    found = load(write(tmp_path / "a", files | {"util.py": ""}))
    assert {name for name, _ in found.files.values()} == {*files, "util.py"} and not found.warnings[
        1:
    ]
    assert load(write(tmp_path / "b", files)).warnings == []

    apart = {"src/card.py": "", "src/pokerhand.py": "", "tests/test_card.py": "import card"}
    found = load(write(tmp_path / "c", apart | {"tests/test3.py": ""}))
    assert (set(found.files), found.warnings) == ({"card", "pokerhand", "test3", "test_card"}, [])
    with pytest.raises(ValueError, match="none of the seven"):
        load(write(tmp_path / "d", {"blackjack.py": "deck = []"}))


def test_the_repository_itself_is_one_clean_submission():
    found = load_one(ROOT)
    assert found.warnings == []
    assert {name: data.decode() for name, data in found.files.values()} == SOLUTION


@pytest.mark.parametrize("prefixes", [("a_1_2_", "b_3_4_"), ("ann/", "bo/"), ("x/ann/", "x/bo/")])
def test_check_refuses_a_class(cli, tmp_path, prefixes):
    files = {prefix + name: "new" for prefix in prefixes for name in SEVEN}
    status, out, err = cli("check", write(tmp_path, files))
    assert (status, out) == (2, "") and "2 students" in err and "pokerlab grade" in err


def test_the_students_checker_knows_nothing_of_grading():
    assert not [name for name in package_files() if "/grading/" in name]


def test_check_reads_one_students_files_under_a_sites_names(cli, tmp_path):
    status, out, err = cli("check", write(tmp_path, under("sampleann_4242_9001_", SOLUTION)))
    assert (status, err) == (0, "") and out.startswith("Score: 100/100")


def test_a_zip_at_the_limits_counts_only_what_is_in_it(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_FILES", len(SEVEN))
    monkeypatch.setattr(unpacking, "MAX_BYTES", 1000 * len(SEVEN))
    write(tmp_path, {"ann.zip": zip_of(dict.fromkeys(SEVEN, "x" * 1000))})
    ((_, count),), _ = sorted_out(tmp_path, lambda upload: len(gather(upload.entries).files))
    assert count == len(SEVEN)
