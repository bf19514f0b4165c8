"""Syntax that only the newer of the supported Pythons read, rewritten for the older ones."""

import re

_REWRITES = {
    r"^(\s*)type (\w+)(?:\[.*?\])? *=.*": r"\1\2 = object",  # 3.12
    r"^(\s*(?:def|class) \w+)\[[\w :,*]+\]": r"\1",  # 3.12
    r"^(\s*except) ([\w.]+(?:, *[\w.]+)+):": r"\1 (\2):",  # 3.14
}
_F_STRING = re.compile(r"""#.*|\b([fF])(["'])(?!\2\2)|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
_STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")


def for_older_python(text: str) -> str:
    """Lines keep their numbers."""
    for pattern, older in _REWRITES.items():
        text = re.sub(pattern, older, text, flags=re.MULTILINE)
    return "\n".join(map(_f_strings, text.split("\n")))


def _f_strings(line: str) -> str:
    """Since 3.12, an f-string's braces may hold its own quotes, and backslashes."""
    position = 0
    while found := _F_STRING.search(line, position):
        position = found.end()
        if found[1] and (read := _read_f_string(line, position, found[2])):
            body, end = read
            line = line[:position] + body + line[end - 1 :]
            position += len(body) + 1
    return line


def _read_f_string(line: str, position: int, quote: str) -> tuple[str, int] | None:
    """Return the text up to the closing quote, with the inner strings spelled out, and its end."""
    body, depth = "", 0
    while position < len(line):
        piece = line[position]
        if not depth and piece == quote:
            return body, position + 1
        if not depth and (piece == "\\" or line.startswith(("{{", "}}"), position)):
            piece = line[position : position + 2]
        elif depth and (inner := _STRING.match(line, position)):
            if line[position - 1] in "fF":
                return None
            awkward = quote in inner[0] or "\\" in inner[0] or "#" in inner[0]
            body += _spelled_out(inner[0]) if awkward else inner[0]
            position = inner.end()
            continue
        depth += {"{": 1, "}": -1}.get(piece, 0)
        body += piece
        position += len(piece)
    return None


def _spelled_out(literal: str) -> str:
    """Write a string with no quotes or backslashes."""
    text = literal[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
    return f"bytes({list(text.encode(errors='replace'))}).decode()"
