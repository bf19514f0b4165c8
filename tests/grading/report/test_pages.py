"""The pages, as a teacher uses them in a browser."""

import io
import re

import pytest
from helpers.browsers import FOCUS_SHOWS, ROWS
from helpers.classroom import work
from helpers.corpus import NO_LOW_ACE, edited
from helpers.sample_class import CANVAS, export
from helpers.support import SOLUTION, VOICES
from pypdf import PdfReader

from pokerlab.assignment.rubric import POINTS
from pokerlab.assignment.starter import starter_text

NASTY = "</code><img src=x onerror=alert(1)>{{title}}\x1b[2J"
CLASS = {f"sample{n:03}/": 33 if n == 57 else n % 5 for n in range(80)}


def test_from_a_mistake_to_a_students_line(room, visit):
    many = "\n".join(f"topic: Mistake {n}" for n in range(15))
    twice = "topic: Low `ace`\ntopic: Low `ace`"
    room.grade({"ann/": work(9, many), "bo/": work(4, twice), "cy/": work(4, twice), "dee/": 0})
    page = visit()
    rows = page.locator("summary").all_inner_texts()
    assert rows == ["2 of 4 · Low ace", "Mistakes that only one student made (15)"]
    page.click("summary")
    assert page.locator("details[open] a").all_inner_texts() == ["bo", "cy"]
    page.click("details[open] a")
    assert page.inner_text(":target .topic") == "Low ace" and "`" not in page.inner_text(
        ".findings"
    )
    page.click(":target a")
    assert page.inner_text(":target code") == "lost = 4"
    assert page.inner_text(":target + .note") == "Mind: Low ace"
    colour = "element => getComputedStyle(element).color"
    assert page.locator(":target .mi").evaluate(colour) != page.locator(":target .n").evaluate(
        colour
    )


@pytest.mark.slow
def test_finding_the_lowest_scorer(room, visit):
    room.grade(CLASS | {"Zoë/": {"p.rar": ""}})
    page = visit()
    page.get_by_role("button", name="pokerhand").click()
    assert page.locator(ROWS).all_inner_texts()[:2] == ["Zoë", "sample057"]
    page.get_by_role("button", name="pokerhand").press("Enter")
    assert page.locator(ROWS).all_inner_texts()[-2] == "sample057"
    page.locator(ROWS).last.scroll_into_view_if_needed()
    assert -1 < page.locator(".scores thead th").first.bounding_box()["y"] < 5

    page.get_by_label("Name").fill("zoe")
    assert page.locator(ROWS).all_inner_texts() == ["Zoë"]
    page.get_by_role("link", name="60 to 69%").click()
    assert page.locator(ROWS).all_inner_texts() == ["sample057"]
    page.select_option("select", "held")
    assert page.locator(ROWS).all_inner_texts() == ["Zoë"]


@pytest.mark.slow
def test_a_page_that_is_opened_by_itself_goes_by_name(room, visit):
    room.grade(CLASS)
    page = visit("students/sample079.html")
    page.click("[rel=prev]")
    page.click("[rel=prev]")
    page.click("[rel=next]")
    page.get_by_text("Back to the class").click()
    assert page.inner_text(":target a") == "sample078"
    assert 40 < page.locator(":target").bounding_box()["y"] < page.viewport_size["height"]


@pytest.mark.slow
def test_a_group_is_listed_once_and_compared_exactly(room, visit):
    files = VOICES["while_loops"]
    changed = files | {"pokerhand.py": files["pokerhand.py"].replace("[4]", "[3]", 1)}
    lacking = {name: text for name, text in files.items() if name != "test3.py"}
    room.grade({"ann/": files, "bo/": changed, "cy/": lacking, "dee/": 0})
    page = visit()
    assert page.locator(".group h3").all_inner_texts() == ["ann; bo; cy"]
    first, second = page.locator(".group li").all_inner_texts()
    same, of = re.search(r"pokerhand.py \(structure \d+%, (\d+) of (\d+) lines", first).groups()
    assert int(of) - int(same) == 1 and "test3.py (structure 100%, identical)" in first
    assert "test3.py (only one has it)" in second
    page.click(".group li a")
    ours, theirs = page.locator(".line ins").all_inner_texts()
    assert ours != theirs == ours.replace("[4]", "[3]", 1)
    left, right = (page.locator(".line ins").nth(n).bounding_box() for n in range(2))
    assert left["y"] == right["y"] and left["x"] < right["x"]


@pytest.mark.slow
def test_a_regrade_from_the_page_is_shown_for_as_long_as_it_stands(room, visit):
    room.grade({"Sample, Ann/": 4, "bo/": 0})
    assert "overrides.csv" not in visit().inner_text("body")
    row = visit("students/Sample_Ann.html").locator("code.row").nth(3).text_content()
    room.override(room.text("overrides.csv") + row.replace("31,", "33,Nearly"))
    for _ in range(2):
        room.grade()
        assert "98/100\t\n\npokerhand 33: Nearly" in visit().inner_text("[data-list=regrades]")


@pytest.mark.sampled("rows1-totals1")
@pytest.mark.parametrize(
    ("rows", "totals"),
    [
        ([], {"the total": "4", "card": "95", "pokerhand": "69"}),
        (["ann,total,90,"], {"the total": "4", "card": "90", "pokerhand": "90"}),
        (["ann,card,1,", "ann,adjust,-50%,"], {"the total": "2", "card": "47.5", "test3": "43"}),
    ],
)
def test_each_way_to_regrade_works_beside_the_rows_that_stand(room, visit, rows, totals):
    header = ["student,part,score,comment"]
    room.override("\n".join(header + rows))
    room.grade({"ann/": 4})
    page = visit("students/ann.html")
    page.click("summary")
    box = page.inner_text("details")
    assert ("no part changes the grade" in box) == ("ann,total,90," in rows)
    for what, total in totals.items():
        lines = header + rows
        if offer := re.search(rf"To set {what}, add (ann,\w+,)", box):
            lines.append(f"{offer[1]}4,")
        else:
            line = int(re.search(rf"To set {what}, change the score on line (\d)", box)[1]) - 1
            lines[line] = re.sub(r"\d+,$", "4,", lines[line])
        room.override("\n".join(lines))
        parts = {line.split(",")[1] for line in lines[1:]} - {"adjust"}
        has_no_effect = "total" in parts and len(parts) > 1  # A part's score under a total.
        assert room.grade()[0] == has_no_effect and room.column("total") == {"ann": total}


@pytest.mark.slow
def test_links_lead_past_pages_that_were_edited(room, visit):
    files = VOICES["while_loops"]
    room.grade({"ann/": files, "bo/": files})
    for path in (room.out / "report.html", room.out / "students/bo.html"):
        path.write_bytes(path.read_bytes() + b"My note")
    room.grade()
    page = visit("students/ann.html")
    page.click("[rel=next]")
    assert page.url.endswith("bo-2.html")
    page.get_by_text("Compare them").click()
    page.get_by_text("Back to the class").click()
    assert "/report-2.html" in page.url
    page.locator(ROWS).last.click()
    assert "/bo-2.html" in page.url


def test_search_takes_a_name_as_people_type_it(room, visit):
    names = ["Mia O'Brien", "O’Dea, Tom", "Đào Łukasz Strauß", "Mia Jo Nash", "Ilık Ærø"]
    room.grade({f"{name}/": 0 for name in names})
    page = visit()
    typed = [
        ["obrienmia", "obrien", "O’Brien, Mia", "miaobrien", "BRIEN"],
        ["odea", "o'dea", "tom odea", "odeatom"],
        ["Dao", "lukasz", "strauss", "đào"],
        ["nash mia", "mianash", "Mia\tNash"],
        ["ilik aero"],
    ]
    for name, spellings in zip(names, typed, strict=True):
        for spelling in spellings:
            page.get_by_label("Name").fill(spelling)
            assert page.locator(ROWS).all_inner_texts() == [name], spelling
    for nobody in ("iaj", "O'Nash"):  # The first only runs across two words.
        page.get_by_label("Name").fill(nobody)
        assert page.locator(ROWS).count() == 0


def test_back_undoes_a_band_and_names_sort_whatever_their_accents(room, visit):
    room.grade({"Zed/": 15, "Émile/": 0, "Ann/": 0})
    page = visit()
    assert page.locator(ROWS).all_inner_texts() == ["Ann", "Émile", "Zed"]
    page.get_by_label("Name").fill("ann")
    page.click("a[data-kind='80']")
    assert page.locator(ROWS).all_inner_texts() == ["Zed"]
    page.go_back()
    page.wait_for_selector(f"{ROWS}:has-text('Ann')")
    assert page.locator(ROWS).count() == 1 and page.get_by_label("Name").input_value() == "ann"


def test_letting_the_parts_count_again_spares_the_rest_of_a_line(room):
    room.override("student,total,pokerhand\nann,80,20")
    room.grade({"ann/": 0})
    assert "clear total on line 2 (gives 85)" in room.text("students/ann.html")
    room.override("student,total,pokerhand\nann,,20")
    assert room.grade()[0] == 0 and room.column("total") == {"ann": "85"}


def test_a_part_marked_by_hand_is_no_regrade(room, visit):
    room.override("student,part,score\nann,design,8\nbo,design,9\nbo,card,1")
    room.grade({"ann/": 0, "bo/": 0}, "--settings", room.file("s.toml", "by_hand.design = 10"))
    assert visit().locator("[data-list=regrades] a").all_inner_texts() == ["bo"]


@pytest.mark.slow
def test_much_work_that_is_alike_is_folded(room, visit):
    room.grade({f"sample{n:02}/": VOICES["while_loops"] for n in range(8)})
    page = visit()
    assert page.locator("#mistakes").bounding_box()["y"] < page.viewport_size["height"]
    page.click("#alike-fold summary")
    assert page.inner_text(".group h3") == "A group of 8 students"
    assert page.locator(".group .columns li").count() == 8
    page.click(".group summary")
    page.locator(".group details a").first.click()
    assert page.locator("[rel=prev]").is_hidden()  # The students above it are another list.
    page.go_back()
    page.locator(".group li a").last.click()
    page.get_by_text("Back to the class").click()
    page.wait_for_selector(".group li.here a:focus")
    assert visit("students/sample00.html").locator(".parts").bounding_box()["y"] < 300


@pytest.mark.sampled("360")
@pytest.mark.parametrize("width", [360, 1200])
def test_a_pair_keeps_its_names_in_view(room, visit, width):
    files = VOICES["while_loops"]
    changed = files | {"test3.py": files["test3.py"].replace("import", "import  ", 1)}
    room.grade({"ann/": files, "bo/": changed})
    page = visit(next(room.out.glob("pairs/*")))
    page.set_viewport_size({"width": width, "height": 700})
    page.get_by_role("link", name="test3.py").click()
    names = page.locator(".sides")
    assert re.search(r"(?s)A ann.*B bo.*marks what differs", names.inner_text())
    assert abs(names.bounding_box()["y"]) < 1
    assert page.locator(":target").bounding_box()["y"] >= names.bounding_box()["height"]
    assert page.locator(".line:has(ins)").first.bounding_box()["width"] > 300


@pytest.mark.sampled("1025")
@pytest.mark.parametrize("width", [500, 1025, 1400])
def test_the_table_keeps_its_headings_and_the_focus_in_view(room, visit, width):
    settings = room.file("s.toml", "[by_hand]\npresentation = 10\ndocumentation = 10")
    room.grade(CLASS, "--settings", settings)
    page = visit()
    page.set_viewport_size({"width": width, "height": 600})
    page.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(done), 100))")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator(ROWS).last.focus()
    for _ in range(16):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(FOCUS_SHOWS)
    page.evaluate("document.querySelector('.wide').scrollLeft = 300")
    corner, name = page.locator(".scores th").first, page.locator(".scores tbody th").first
    assert corner.bounding_box()["x"] == name.bounding_box()["x"]


@pytest.mark.parametrize("width", [683, 390])
def test_the_student_column_never_hides_a_sort_button_that_has_the_focus(room, visit, width):
    room.grade({f"A sample with a long name {n}/": n for n in range(5)})
    page = visit()
    page.set_viewport_size({"width": width, "height": 600})
    buttons = page.locator(".scores thead button")
    buttons.last.focus()
    for key in ("Shift+Tab", "Tab"):
        for _ in range(buttons.count() - 1):
            page.keyboard.press(key)
            assert page.evaluate(FOCUS_SHOWS), page.evaluate("document.activeElement.textContent")


def test_on_a_phone_a_link_to_a_mistake_opens_with_the_name_and_the_way_on(room, visit):
    many = "\n".join(f"topic: Mistake {n:02}" for n in range(25))
    room.grade({f"{name}/": work(9, many) for name in ("ann", "bo", "cy")})
    page = visit()
    page.set_viewport_size({"width": 390, "height": 600})
    page.get_by_text("Mistake 20").click()
    page.locator("details[open] a").nth(1).click()
    page.wait_for_load_state()
    assert page.evaluate("scrollY") > 600
    below_the_bar = page.locator(":target").bounding_box()["y"]
    for selector in (".top-bar > b", ".top-bar .back", ".top-bar [rel=next]"):
        box = page.locator(selector).first.bounding_box()
        assert 0 <= box["y"] <= below_the_bar - box["height"] and box["x"] + box["width"] <= 390


@pytest.mark.slow
def test_mistakes_are_counted_where_they_cost_points_though_no_finding_shows(
    room, visit, monkeypatch
):
    monkeypatch.undo()  # Use the real checker.
    no_ace = edited(NO_LOW_ACE)
    hidden = no_ace | {"card.py": SOLUTION["card.py"].replace("class Card:", "class Card")}
    unbegun = SOLUTION | {"pokerhand.py": starter_text("pokerhand.py")}
    room.grade({"ann/": no_ace, "bo/": hidden, "cy/": unbegun, "dee/": unbegun})
    page = visit()
    folds = page.locator("details[id^=mistake-]").all_text_contents()
    by_students = {}
    for fold in folds:
        topic, *students = (line.strip() for line in fold.strip().splitlines())
        by_students.setdefault("".join(students), []).append(topic)
    assert any("count low" in topic for topic in by_students["annbo"])
    assert any("pokerhand.py" in topic for topic in by_students["cydee"])


def test_a_line_that_a_deduction_names_is_a_link_and_is_marked(room, visit):
    room.grade({"ann/": 4})
    page = visit("students/ann.html")
    page.click(".deductions a")
    assert page.inner_text(":target code") == "lost = 4"
    assert "Lost points (pokerhand.py, line 2)" in page.locator(".note").all_inner_texts()


def test_under_a_total_row_no_part_says_that_points_were_lost(room, visit):
    room.override("student,part,score\nann,total,100\n")
    room.grade({"ann/": 4})
    caption = visit("students/ann.html").inner_text("caption")
    assert caption.startswith("Not counted, because overrides.csv sets the total")


def test_after_a_run_that_stops_the_report_describes_no_upload(room):
    room.grade({"sampleann_4242_9001_": 4}, "--gradebook", room.file("e.csv", export(CANVAS)))
    whole = room.text("report.html")
    room.override("id,part,score\n4242,pokerhand,lots\n")
    for _ in range(2):
        assert room.grade()[0] == 2 and not (room.out / "upload").exists()
        assert "upload/" in whole and "upload/" not in room.text("report.html")
        assert "did not finish" in room.text("report.html")
    room.override("id,part,score\n")
    assert room.grade()[0] == 0 and "upload/" in room.text("report.html")
    assert [path.name for path in room.out.glob("*.html")] == ["report.html"]


def test_the_count_of_held_students_is_the_filters(room, visit):
    room.override("id,part,score\n4244,adjust,5\n")  # Cy submitted nothing.
    students = {
        "sampleann_4242_9001_": work(4, "unsure: Look."),
        "samplebo_4243_9002_": {"p.rar": ""},
    }
    printed = room.grade(students, "--gradebook", room.file("e.csv", export(CANVAS)))[1]
    page = visit()
    page.select_option("select", "held")
    assert page.inner_text("output") == "3 of 3"
    assert "Held by a question: 3." in page.inner_text(".counts") and "not final: 3." in printed


@pytest.mark.slow
def test_a_printed_comparison_names_its_students_on_every_sheet(room, visit):
    room.grade({"ann/": VOICES["textbook"], "bo/": VOICES["textbook"]})
    sheets = sheets_of(visit(next(room.out.glob("pairs/*"))).pdf())
    assert len(sheets) > 2 and all(re.search("A ann ?B bo", sheet) for sheet in sheets)


def test_print_has_the_names_and_says_that_it_is_filtered(room, visit):
    room.grade({"ann/": work(4, "topic: Low ace"), "bo/": 0})
    page = visit()
    page.get_by_label("Name").fill("bo")
    text = " ".join(
        " ".join(s.extract_text() for s in PdfReader(io.BytesIO(page.pdf())).pages).split()
    )
    assert "Low ace: ann" in text and "Filtered to 1 of 2: name “bo”." in text


def test_every_question_is_on_the_page(room, visit):
    students = {"sampleann_4242_9001_": {"p.rar": ""}, "notes": {".txt": ""}}
    room.grade(students, "--gradebook", room.file("e.csv", export(CANVAS)))
    printed = room.grade("--settings", room.file("s.toml", "points.card = 6"))[1]
    needs = printed.split("Questions (2)")[1].splitlines()[1:3]
    needs = [line.strip().removeprefix("Sample, Ann (4242): ").replace("`", "") for line in needs]
    text = visit().inner_text("body")
    assert (
        "No grades were written" in text
        and "notes.txt" in text
        and [line for line in needs if line not in text] == []
    )


@pytest.mark.sampled("A4")
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_print(room, visit, paper):
    settings = room.file("s.toml", "[by_hand]\npresentation = 17")
    room.override(
        "student,part,score\n" + "".join(f"{n}\t,presentation,13.25\n" for n in ("ann", "Z" * 60))
    )
    room.grade({"ann/": 3.75, f"{'Z' * 60}/": 20}, "--settings", settings)
    page = visit()
    margins = dict.fromkeys(("left", "right", "top", "bottom"), "1cm")

    def printed():
        return PdfReader(io.BytesIO(page.pdf(format=paper, margin=margins))).pages

    sheets = printed()
    text = " ".join(" ".join(sheet.extract_text() for sheet in sheets).split())
    assert all(part in text.partition("Each student")[2] for part in (*POINTS, "presentation"))
    assert re.search(r"109.5 ?5 5 31.25 15 10 10 10 10 13.25\*", text)

    def drawn():
        return sum(len(sheet.get_contents().get_data()) for sheet in printed())

    with_bars = drawn()
    page.evaluate("document.querySelectorAll('.histogram .bar').forEach(b => b.style.opacity = 0)")
    assert with_bars > drawn()


def sheets_of(pdf):
    return [" ".join(sheet.extract_text().split()) for sheet in PdfReader(io.BytesIO(pdf)).pages]


def test_a_long_report_prints_whole(room, visit):
    room.grade({f"sample{n:03}/": work(1, "unsure: Look." if n < 60 else "") for n in range(130)})
    sheets = sheets_of(visit().pdf())
    with_scores = [sheet for sheet in sheets if "5 5 34 15" in sheet]
    assert len(with_scores) > 2
    assert all("pokerhand of 35 test2b of 15" in sheet for sheet in with_scores)
    # Each row is in its student's details, and again in the block to paste.
    assert [" ".join(sheets).count(f"sample{n:03},reviewed,,") for n in range(60)] == [2] * 60
    assert " ".join(sheets).count("The checker is not sure") == 1


def test_a_held_total_is_not_shown_or_counted_as_final(room, visit):
    room.grade({"ann/": work(30, "unsure: Look."), "bo/": 4, "cy/": {"p.rar": ""}})
    page = visit()
    assert page.inner_text(".counts") == (
        "Final grades: 1 of 3. Held by a question: 2. "
        "The final grades have a median of 96 and a mean of 96.0, out of 100."
    )
    totals = page.locator(".scores td:nth-child(2)").all_inner_texts()
    assert [total.strip() for total in totals] == ["held at 70", "96", "no grade"]
    assert page.locator(".histogram a").all_inner_texts() == ["90 to 99%"]
    assert "held at 70/100" in page.inner_text("[data-list=needs]")
    assert visit("students/ann.html").inner_text("h1").endswith("held at 70/100")


def test_search_finds_a_student_who_submitted_nothing(room, visit):
    room.grade({"sampleann_4242_9001_": 0}, "--gradebook", room.file("e.csv", export(CANVAS)))
    page = visit()
    page.get_by_role("button", name="total").click()
    page.get_by_label("Name").fill("cy")
    (row,) = page.locator(".scores tbody tr:visible").all_inner_texts()
    assert " ".join(row.split()) == "Sample, Cy (4244) Submitted nothing"
    assert page.inner_text("output") == "1 of 3"


@pytest.mark.parametrize("width", [700, 390])
def test_the_top_bar_names_the_student_and_never_covers_the_focus(room, visit, width):
    many = "\n".join(f"topic: Mistake {n}" for n in range(25))
    room.grade({f"{letter * 70}/": work(9, many) for letter in "abc"})
    page = visit(sorted(room.out.glob("students/*"))[1])
    page.set_viewport_size({"width": width, "height": 400})
    page.locator(".findings a").last.focus()
    assert "bbb" in page.locator("nav").first.inner_text()
    assert page.locator("nav").first.bounding_box()["y"] == 0
    # A browser scrolls to a link only if it thinks that the link is out of view.
    link = page.locator(".findings a").nth(-2)
    link.evaluate("link => scrollBy(0, link.getBoundingClientRect().y - 5)")
    page.keyboard.press("Shift+Tab")
    assert page.evaluate(FOCUS_SHOWS)


@pytest.mark.parametrize("row", ["pokerhand,30", "total,90", "adjust,-5"])
def test_changing_a_regrade_comes_with_a_reminder_of_its_comment(room, row):
    room.override(f"student,part,score,comment\nann,{row},Too late\nbo,{row},\n")
    room.grade({"ann/": 4, "bo/": 4})
    assert "on line 2 and update that row&#39;s comment" in room.text("students/ann.html")
    assert "on line 3." in room.text("students/bo.html")


def test_a_right_to_left_name_keeps_its_place(room, visit):
    room.grade({"مثال_4242_9001_": 4})
    page = visit("students/مثال_4242.html")
    name, number = (page.locator("h1 bdi").nth(n).bounding_box() for n in range(2))
    assert name["x"] - page.locator("h1").bounding_box()["x"] < 1 < number["x"] - name["x"]


@pytest.mark.sampled("360-dark")
@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1200, "light")])
def test_phones_and_dark_mode(room, visit, width, scheme):
    long, files = "x" * 300, VOICES["while_loops"]
    faulty = work(4, f"topic: {NASTY}{long}")
    room.grade({"ann/": faulty, f"{long[:90]}/": {"p.rar": ""}, "bo/": files, "cy/": files})
    for name in ("report.html", "students/ann.html", *room.out.glob("pairs/*")):
        page = visit(name)
        page.set_viewport_size({"width": width, "height": 700})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        style = page.evaluate("({...getComputedStyle(document.body)})")
        ink, paper = (int(re.search(r"\d+", style[k])[0]) for k in ("color", "backgroundColor"))
        assert (ink - paper if scheme == "dark" else paper - ink) > 150


def test_a_long_file_is_cut_on_the_page_and_whole_beside_it(room):
    room.grade({"ann/": {"Poker Hand.py": "a\r\nb\r\n"}, "bo/": {"deck.py": "\n" * 6000 + "x"}})
    assert "The other 1001 lines" in room.text("students/bo.html")
    assert (room.out / "submissions/ann/pokerhand.py").read_bytes() == b"a\r\nb\r\n"


def test_students_text_stays_text(room):
    name = "=1+1 <b>\x1b[2J#%"
    room.override(f'student,part,score,comment\nbo,total,9,"=2+2 {NASTY}"\n')
    files = VOICES["while_loops"] | {"card.py": f"lost = 1 # topic: {NASTY}", "con.py": ""}
    copy = files | {"card.py": f"# {NASTY}"}
    _, printed = room.grade({f"{name}/": files, "bo/": copy, "<i>x.txt": {"": ""}})
    pages = "".join(path.read_text(encoding="utf-8") for path in room.out.rglob("*.html"))
    assert (
        not re.search("<img|<i>x|=1\\+1 <b>", pages) and "{{title}}" in pages and "<ins>" in pages
    )
    assert "\x1b" not in pages + printed + room.text("grades.csv") + "".join(room.feedback_zip())
    assert not any(cell.startswith("=") for row in room.rows().values() for cell in row.values())
    assert (room.out / "submissions/1_1_b_2J/con_.py").exists()
