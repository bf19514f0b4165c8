"""Splitting a file that has syntax errors into statements, so that each is handled on its own."""

import ast
import functools
import re
from collections.abc import Sequence

from pokerlab.checker.reading import dialects, lexer
from pokerlab.checker.reading.lexer import Statement, Token
from pokerlab.checker.reading.source import Source, parsed

# The code to put before and after a statement that starts with this word, so that it can be parsed.
_SURROUNDINGS = {
    "elif": ("if _: pass\n", ""),
    "else": ("if _: pass\n", ""),
    "except": ("try: pass\n", ""),
    "finally": ("try: pass\n", ""),
    "try": ("", "\nexcept: pass"),
    "@": ("", "\ndef _(): pass"),
}
_FOLLOWS = {  # The keywords that may come before this one, at the same depth.
    "elif": ("if", "elif"),
    "else": ("if", "elif", "for", "while", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}
_HEADINGS = ("if", "elif", "else", "for", "while", "def", "class")
_JOINERS = ("and", "or", "\\", ",", "+", "-", "*", "==", "=")
# What each fault of syntax weighs. A statement that does not parse outweighs a misplaced one,
# because fixing it may reveal that it is misplaced too.
_MISPLACED = 1
_LACKS_A_COLON = 2
_DOES_NOT_PARSE = 3


@functools.lru_cache(4096)
def parse_alone(text: str) -> ast.Module | SyntaxError:
    """Parse one statement, or the header line of a block, without the rest of its file."""
    first = re.match(r"\w*@?", text)
    word = first[0] if first else ""
    before, after = _SURROUNDINGS.get(word, ("", ""))
    if word in ("match", "case") and text.endswith(":") and " = " not in text:
        return ast.Module([], [])
    whole = before + text + " pass" * text.endswith(":") + after
    tree = parsed(whole)
    if isinstance(tree, SyntaxError):
        older = parsed(dialects.for_older_python(whole))
        tree = older if isinstance(older, ast.Module) else tree
    assert isinstance(tree, ast.Module | SyntaxError)
    if isinstance(tree, ast.Module) and word in ("elif", "else"):
        tree.body = getattr(tree.body[0], "orelse", [])
    return tree


def lacks_only_a_colon(source: Source, statement: Statement) -> bool:
    heading = source.text[statement.span].removesuffix(";") + ":"
    return not statement.parses and isinstance(parse_alone(heading), ast.Module)


@functools.lru_cache(8)
def split(source: Source) -> Sequence[Statement]:
    if not source.error:
        return source.statements
    text, rows = source.text, lexer.rows(source.text)

    def indent(row: int) -> str:
        return lexer.indent_of(text, rows[row][0]) if row < len(rows) else ""

    def is_deeper(row: int, than: int) -> bool:
        return len(indent(row).expandtabs()) > len(indent(than).expandtabs())

    def can_parse(first: int, end: int) -> bool:
        own = text[rows[first][0].start : rows[end - 1][-1].end]
        return not isinstance(parse_alone(own), SyntaxError)

    def goes_on(first: int, row: int) -> bool:
        """Guess whether a row continues a statement whose brackets may be unbalanced."""
        last, start = rows[row - 1][-1].text, rows[row][0].text
        is_heading = rows[first][0].text in _HEADINGS
        if last in (":", ";") or (last == "{" and is_heading):
            return False
        if last == "\\" or start in (")", "]", "and", "or") or (start == "}" and row > first + 1):
            return True
        is_open = lexer.depth([token for own in rows[first:row] for token in own]) > 0
        is_joined = start in _JOINERS or (last in _JOINERS and not (is_heading and last == ","))
        if is_open and last in ("and", "or"):
            return True
        return is_deeper(row, first) and (is_open or is_joined or row > first + 1)

    found, first = [], 0
    while first < len(rows):
        end = lexer.end_of_statement(rows, first)
        if rows[end - 1][-1].text == "," or not can_parse(first, end):
            end = first + 1
            while end < len(rows) and goes_on(first, end):
                end += 1
        tokens: list[Token] = [token for row in rows[first:end] for token in row]
        parses = can_parse(first, end)
        opens = tokens[-1].text == ":" if parses else is_deeper(end, first)
        found.append(Statement(tokens, indent(first), opens, parses))
        first = end
    return found


def nodes(source: Source) -> list[ast.AST]:
    """Give the nodes of every statement that has no syntax error."""
    if not source.error:
        return source.nodes
    trees = (parse_alone(source.text[statement.span]) for statement in split(source))
    return [node for tree in trees if isinstance(tree, ast.Module) for node in ast.walk(tree)]


def badly_indented(statements: Sequence[Statement]) -> list[int]:
    """List the indexes of the statements whose indentation Python would refuse."""
    found = []
    open_blocks = {"": ""}  # Each depth, and the first word of the latest statement there.
    expects_block = False
    for place, statement in enumerate(statements):
        indent, innermost = statement.indent, list(open_blocks)[-1]
        is_deeper = indent.startswith(innermost) and indent != innermost
        fits = is_deeper if expects_block else indent in open_blocks
        if statement.keyword in _FOLLOWS:
            fits = fits and open_blocks.get(indent) in _FOLLOWS[statement.keyword]
        if not fits:
            found.append(place)
        if indent in open_blocks or is_deeper:
            open_blocks = {i: word for i, word in open_blocks.items() if indent.startswith(i)}
            open_blocks[indent] = statement.keyword
        expects_block = statement.opens
    if expects_block:
        found.append(len(statements) - 1)
    return found


def syntax_faults(source: Source) -> tuple[int, int]:
    """Measure how far a file is from compiling. A file that compiles gives the least: (0, 0)."""
    if not source.error:
        return 0, 0
    found = split(source)
    weight = _MISPLACED * len(badly_indented(found))
    for statement in found:
        if lacks_only_a_colon(source, statement):
            weight += _LACKS_A_COLON
        elif not statement.parses:
            weight += _DOES_NOT_PARSE
    if weight:
        return weight, 0
    # Only Python can find what is left, such as a `return` outside a function. Count the lines
    # that it has not yet got past.
    return 0, len(source.lines) + 1 - min(source.error.lineno or 0, len(source.lines))
