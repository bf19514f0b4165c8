"""Any term: after each step, the folder is as a fresh one given the same inputs would be.

POKERLAB_FUZZ=20 plays twenty times as many terms.
"""

import csv
import itertools
import os
import shutil

from classroom import handed_in, room_fixture, work  # noqa: F401
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support import zip_of
from test_gradebooks import CANVAS, export
from test_term import ANN, BO, CY, HEADER

NEW_ANN = "sampleann_4242_9100_"
# Each download, and the rows that it must give unless an override says otherwise.
DOWNLOADS = {
    "first.zip": ({ANN: 9, BO: {"p.rar": ""}}, {"4242", "4243"}),
    "all.zip": ({NEW_ANN: 1, "samplebo_4243_9101_": 5, CY: 2}, {"4242", "4243", "4244"}),
    "one file.zip": ({"sampleann_4242_9200_": {"card-1.py": "x = 2"}}, {"4242"}),
    "extension.zip": ({CY.replace("LATE_", ""): 2}, {"4244"}),
    "mistake.zip": ({"sampleann_4242_9900_": 30, "sampledee_4245_9901_": 30}, {"4242", "4245"}),
    "mail.zip": ({"lab-7-bo/": 3}, {"lab-7-bo"}),
    "more mail.zip": ({"lab-7-bo/": 7, "4242/": work(6, "mended")}, {"lab-7-bo"}),
}
# Everyone here is in the gradebook, so that each row means someone whatever is forgotten.
ROWS = [
    "4242,pokerhand,30,Regraded",
    "4243,total,80,",
    "4242,adjust,-10%,Late",
    "4244,comment,,Neat",
    "4244,drop,,",
]
SAME_AS = "lab-7-bo,same as,4243,"
SETTINGS = ["", "slip = 0.5", "[points]\npokerhand = 30\ncard = 10", "[points]\ncard = 15"]


def term_in(room):
    numbers = itertools.count()

    class Term(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.out = room.folder / f"results{next(numbers)}"
            self.given, self.rows, self.settings = [], set(), SETTINGS[0]
            self.export = export(CANVAS)

        def path(self, name, folder="downloads"):
            return room.file(f"{folder}/{name}", zip_of(handed_in(DOWNLOADS[name][0])))

        def settings_and_export(self):
            book = room.file("export.csv", self.export)
            return "--settings", room.file("s.toml", self.settings), "--gradebook", book, "--scale"

        def grade(self, *words, out=None, killed_after=None):
            room.out = out or self.out
            if not any("mail" in name for name in self.given):
                self.rows.discard(SAME_AS)
            room.override(HEADER + "\n".join(sorted(self.rows)))
            if killed_after is not None:
                room.killed_after(killed_after, *words)
            status, printed = room.grade(*words)
            assert status < 2 and "edited" not in printed, printed

        @initialize(name=st.sampled_from(["first.zip", "all.zip"]))
        def begin(self, name):
            self.given.append(name)
            self.grade(self.path(name), *self.settings_and_export())

        @rule(
            names=st.lists(st.sampled_from(list(DOWNLOADS)), min_size=1, max_size=2),
            folder=st.sampled_from(["downloads", "moved"]),
            killed_after=st.none() | st.integers(0, 20),
        )
        def give(self, names, folder, killed_after):
            self.given = list(dict.fromkeys([*self.given, *names]))
            self.grade(*(self.path(name, folder) for name in names), killed_after=killed_after)

        @precondition(lambda self: len(set(self.given) - {"mail.zip", "more mail.zip"}) > 1)
        @rule(data=st.data())
        def forget(self, data):
            name = data.draw(st.sampled_from(self.given))
            self.given.remove(name)
            self.grade("--forget", name)

        @rule(row=st.sampled_from([*ROWS, SAME_AS]), killed_after=st.none() | st.integers(0, 9))
        def write_or_delete_a_row(self, row, killed_after):
            self.rows ^= {row}
            self.grade(killed_after=killed_after)

        @rule(text=st.sampled_from(SETTINGS))
        def change_the_settings(self, text):
            self.settings = text
            self.grade(*self.settings_and_export())

        @rule()
        def upload_and_export_afresh(self):
            self.export = (self.out / "upload" / "export.csv").read_text(encoding="utf-8")
            self.grade("--gradebook", room.file("export.csv", self.export))

        @rule()
        def move_the_results(self):
            self.out = self.out.rename(room.folder / f"results{next(numbers)}")
            self.grade()

        @invariant()
        def a_fresh_folder_agrees(self):
            def seen():
                # Only a folder that was there can know that an override is older than the files.
                rows = {key: row | {"review": ""} for key, row in room.rows().items()}
                files = room.outputs()
                return rows, {n: files[n] for n in files if not n.endswith((".html", "grades.csv"))}

            room.out = self.out
            ours = seen()
            fresh = room.folder / "fresh"
            self.grade(*map(self.path, self.given), *self.settings_and_export(), out=fresh)
            theirs = seen()
            shutil.rmtree(fresh)
            assert ours == theirs

        @invariant()
        def nobody_is_lost(self):
            room.out = self.out
            due = set().union(*(DOWNLOADS[name][1] for name in self.given))
            due -= {"4244"} if "4244,drop,," in self.rows else set()
            if SAME_AS in self.rows:
                due = due - {"lab-7-bo"} | {"4243"}
            assert room.rows().keys() >= due

        @invariant()
        def the_outputs_agree(self):
            room.out = self.out
            out_of = 110 if self.settings == SETTINGS[-1] else 100
            before, after = (
                {row["ID"]: row["Project 4 (5150)"] for row in csv.DictReader(text.splitlines())}
                for text in (self.export, room.text("upload/export.csv"))
            )
            report = room.text("report.html")
            for key, row in room.rows().items():
                stem = row["feedback"].removeprefix("feedback/").removesuffix(".txt")
                page, feedback = room.text(f"students/{stem}.html"), room.text(row["feedback"])
                if not row["total"]:
                    assert "no grade</h1>" in page and "Score:" not in feedback
                    assert after.get(key) == before.get(key)
                    continue
                assert f" {row['total']}/{out_of}</h1>" in page
                assert f"Score: {row['total']}/{out_of}" in feedback
                assert (
                    f"<b>{row['total']}</b>"
                    in report.split(f'id="{stem}.row"')[1].split("</tr>")[0]
                )
                if "is left as it was" in page:
                    assert after.get(key) == before.get(key) and row["review"]
                else:
                    assert float(after[key]) == round(float(row["total"]) * 100 / out_of, 2)

    return Term


def test_a_whole_term(room):
    options = settings(
        max_examples=15 * int(os.environ.get("POKERLAB_FUZZ", "1")),
        stateful_step_count=12,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(term_in(room), settings=options)
