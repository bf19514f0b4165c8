"""Rewriting syntax from Python 3.12 and later, so that older supported versions can run it."""

import re

from pokerlab.checker.reading import lexer

_REWRITES = {
    r"^(\s*)type +(\w+) *(?:\[.*?\])? *=.*": r"\1\2 = object",  # 3.12
    r"^(\s*(?:def|class) +\w+) *\[ *[A-Z*][\w :,*]*\](?= *\()": r"\1",  # 3.12
    r"^(\s*except) +([\w.]+(?: *, *[\w.]+)+) *:": r"\1 (\2):",  # 3.14
}


def for_older_python(text: str) -> str:
    """Rewrite the newer syntax in a source file, keeping every line number the same."""
    for pattern, older in _REWRITES.items():
        text = re.sub(pattern, older, text, flags=re.MULTILINE)
    for token in reversed(lexer.tokens(text)):
        for field in reversed(token.fields):
            older = re.sub(lexer.ONE_LINE_STRING, _without_quotes, field[0])
            text = text[: token.start + field.start()] + older + text[token.start + field.end() :]
    return text


def _without_quotes(literal: re.Match[str]) -> str:
    """Rewrite a string literal without quotes or backslashes, for use in a pre-3.12 f-string."""
    if literal.string[: literal.start()].endswith(("f", "F")):
        return literal[0]
    escaped = literal[0][1:-1].encode("latin-1", "backslashreplace")
    text = escaped.decode("unicode_escape", "replace")
    return f"bytes({list(text.encode(errors='replace'))}).decode()"
