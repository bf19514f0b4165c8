"""Filling in the HTML files in templates/. Whatever is filled in is escaped: it stays text.

{{name}} is a value. {{#name}}...{{/name}} is repeated for each item of a list, or shown if the
value is true, and {{^name}}...{{/name}} if it is not. {{>file}} is another template.
"""

import functools
import html
import re
from collections.abc import Mapping
from importlib import resources
from typing import Any

from pokerlab.text import printable

_TAG = re.compile(r"\{\{([#^])(\w+)\}\}\n?(.*?)\{\{/\2\}\}\n?|\{\{(\w+)\}\}", re.DOTALL)
_Piece = tuple[str, str, Any]


def fill(name: str, values: Mapping[str, Any]) -> str:
    out: list[str] = []
    _fill(_parsed(name), values, out)
    return "".join(out)


def _text(name: str) -> str:
    text = (resources.files("pokerlab.grading") / "templates" / name).read_text(encoding="utf-8")
    return re.sub(r"\{\{>(.+?)\}\}\n", lambda tag: _text(tag[1]), text)


@functools.cache
def _parsed(name: str) -> list[_Piece]:
    return _pieces(_text(name))


def _pieces(text: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    done = 0
    for tag in _TAG.finditer(text):
        pieces.append(("text", text[done : tag.start()], None))
        pieces.append((tag[1], tag[2], _pieces(tag[3])) if tag[1] else ("value", tag[4], None))
        done = tag.end()
    return [*pieces, ("text", text[done:], None)]


@functools.lru_cache(maxsize=2000)
def _escaped(text: str) -> str:
    return html.escape(printable(text))


def _fill(pieces: list[_Piece], values: Mapping[str, Any], out: list[str]) -> None:
    for kind, name, body in pieces:
        if kind == "text":
            out.append(name)
        elif kind == "value":
            out.append(_escaped(str(values[name])))
        elif bool(value := values[name]) != (kind == "#"):
            continue
        elif value and isinstance(value, list):
            for item in value:
                _fill(body, {**values, **(item if isinstance(item, dict) else {"it": item})}, out)
        else:
            _fill(body, values, out)
