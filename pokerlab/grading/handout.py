"""The handout as one web page, for a teacher to post or print."""

import html
import re
from dataclasses import replace
from importlib import resources
from string import Template

from markdown_it import MarkdownIt

from pokerlab.assignment.settings import Assignment
from pokerlab.assignment.starter import handout


def handout_page(assignment: Assignment) -> str:
    """Render the handout. HTML in the teacher's notes stays text, and the page loads nothing."""
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    heading, _, text = handout(replace(assignment, notes="")).partition("\n")
    template = (resources.files("pokerlab.grading") / "handout.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        title=html.escape(assignment.title),
        heading=markdown.render(heading),
        # The notes are rendered alone, so that a code block left open in them ends with them.
        notes=markdown.render(assignment.notes),
        text=re.sub("<h2>(.*?)</h2>", _with_anchor, markdown.render(text)),
    )


def _with_anchor(heading: re.Match[str]) -> str:
    """Give a heading the id that Markdown's links use for it."""
    anchor = heading[1].lower().replace(" ", "-")
    return f'<h2 id="{anchor}">{heading[1]}</h2>'
