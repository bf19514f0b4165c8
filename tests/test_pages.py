"""report.html and the students' pages."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from classroom import room_fixture, work  # noqa: F401

NASTY = "</code><img src=x onerror=alert(1)>{{title}}\x1b[2J"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


def test_a_finding_stands_beside_its_line(room):
    room.grade(
        {"ann/": {"Poker Hand.py": "a\r\nb\r\n"}, "bo/": work(4) | {"deck.py": "\n" * 6000 + "x"}}
    )
    page = room.text("students/bo.html")
    assert re.search(r"lost = 4</code></div>\s*<div class=\"note\"><p>Mind: Lost points", page)
    (anchor,) = re.findall(r'href="#([^"]+)">pokerhand.py, line 2', page)
    assert f'id="{anchor}"><span>2</span><code>lost = 4' in page
    assert page.count("pokerhand.py, line 2") == 1
    assert "The other 1001 lines" in page
    assert (room.out / "submissions/ann/pokerhand.py").read_bytes() == b"a\r\nb\r\n"


def test_a_mistake_counts_once_for_each_student(room):
    many = "\n".join(f"topic: No test of shape {n}" for n in range(15))
    twice = "topic: Low ace\ntopic: Low ace"
    room.grade({"ann/": work(9, many), "bo/": work(4, twice), "cy/": work(4, twice), "dee/": 0})
    table = room.text("report.html").partition("What to teach again")[2].partition("</table>")[0]
    rows = [re.findall(r"<td[^>]*>(.*?)</td>", row) for row in table.split("<tr>")[2:]]
    assert rows[0] == ["2 (50%)", "pokerhand", "Low ace"]
    assert len(rows) == 2 and rows[1][0] == "1 (25%)" and "and 12 more" in rows[1][2]


def test_students_text_stays_text(room):
    name = "=1+1 <b>\x1b[2J#%"
    room.override(f'student,part,score,comment\nbo,total,9,"=2+2 {NASTY}"\n')
    files = work(1, f"topic: {NASTY}") | {"con.py": ""}
    _, printed = room.grade({f"{name}/": files, "bo/": 0, "<i>.txt": {"": ""}})
    pages = "".join(path.read_text(encoding="utf-8") for path in room.out.rglob("*.html"))
    assert not re.search("<img|<i>|=1\\+1 <b>", pages) and "{{title}}" in pages
    assert "\x1b" not in pages + printed + room.text("grades.csv") + "".join(room.feedback_zip())
    assert not any(cell.startswith("=") for row in room.rows().values() for cell in row.values())
    assert (room.out / "submissions/1_1_b_2J/con_.py").exists()


# It opens each page in a frame of each width, and writes down what the browser made of it.
PROBE = """<pre id="seen"></pre><script>
const seen = [];
for (const [width, scheme] of [[360, "dark"], [1200, "light"]])
for (const name of ["report.html", "students/ann.html"]) {
  const frame = Object.assign(document.createElement("iframe"), {src: `results/${name}`, width});
  frame.style.colorScheme = scheme;
  frame.onload = () => {
    const page = frame.contentDocument, root = page.documentElement;
    const note = page.querySelector(".source .note"), style = getComputedStyle(page.body);
    seen.push({
      overflow: root.scrollWidth - root.clientWidth,
      foreign: page.querySelectorAll("img, script, link, [src]").length,
      links: [...page.links].filter(link => !link.hash).map(link => link.getAttribute("href")),
      gap: note && note.offsetTop - note.previousElementSibling.offsetTop,
      scheme,
      colours: [style.color, style.backgroundColor],
    });
    document.getElementById("seen").textContent = JSON.stringify(seen);
  };
  document.documentElement.append(frame);
}
</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
def test_in_a_browser(room, tmp_path):
    long = "x" * 300
    room.grade({"ann/": work(4, f"topic: {NASTY}{long}"), f"{long[:90]}/": {"p.rar": ""}})
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [CHROMIUM, *flags, "--dump-dom", room.file("probe.html", PROBE).as_uri()]
    dom = subprocess.run(command, capture_output=True, timeout=90, check=True).stdout.decode()
    seen = json.loads(html.unescape(re.search('id="seen">(.*?)</pre>', dom)[1]))

    assert len(seen) == 4 and {(page["overflow"], page["foreign"]) for page in seen} == {(0, 0)}
    assert [0 < page["gap"] < 30 for page in seen if page["gap"] is not None] == [True, True]
    links = {link.removeprefix("../") for page in seen for link in page["links"]}
    assert len(links) == 3 and all((room.out / link).is_file() for link in links)
    for page in seen:
        ink, paper = (int(re.search(r"\d+", colour)[0]) for colour in page["colours"])
        assert (ink - paper if page["scheme"] == "dark" else paper - ink) > 150
