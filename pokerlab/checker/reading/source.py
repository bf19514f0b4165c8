"""One of a student's files: its text, its tokens and its syntax tree."""

import ast
import functools
import re
import threading
import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import decode_source

from pokerlab.assignment.rubric import REQUIRED, WRITTEN
from pokerlab.assignment.starter import starter_text
from pokerlab.assignment.vocabulary import type_named
from pokerlab.checker.probe.protocol import Skip
from pokerlab.checker.probe.trees import Import, imports_by, own_lines
from pokerlab.checker.reading import dialects, lexer
from pokerlab.text import decode

LONGEST_LINE = 300  # Characters that a report shows of one.
_EMPTY_COLLECTIONS = ("list()", "dict()", "set()")
_MOST_WARNINGS = 3
_COMPILED_AS = "<student>"
warnings.filterwarnings("ignore", module=_COMPILED_AS)
_parsing = threading.RLock()  # Some releases of Python 3.11 fail when two threads parse at once.


@dataclass(frozen=True)
class Source:
    name: str  # As the student named it.
    text: str
    saved_as: bytes = b""  # Its bytes, but only if Python cannot decode them.
    skips: tuple[Skip, ...] = ()  # The lines that a scoring run gets past if they fail.
    hoisted: tuple[int, ...] = ()  # Lines of imports that a repair appended. They run first.

    @classmethod
    def read(cls, name: str, data: bytes) -> "Source":
        try:
            is_text = "\0" not in decode_source(data)
        except (SyntaxError, ValueError, LookupError):
            is_text = False
        return cls(name, decode(data).replace("\0", ""), b"" if is_text else data)

    @functools.cached_property
    def _compiled(self) -> tuple[str, SyntaxError | None]:
        error = syntax_error(self.text)
        if error and (older := dialects.for_older_python(self.text)) != self.text:
            return older, syntax_error(older)
        return self.text, error

    @property
    def portable(self) -> str:
        """The text in a form that every supported Python reads. Lines keep their numbers."""
        return self._compiled[0]

    @property
    def error(self) -> SyntaxError | None:
        return self._compiled[1]

    @functools.cached_property
    def warnings(self) -> list[tuple[int, str]]:
        """The line and the words of the first SyntaxWarnings that Python gives for the file."""
        with _parsing, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", SyntaxWarning)
            parsed(self.text, flags=0)
        found = [(w.lineno, str(w.message)) for w in caught if w.category is SyntaxWarning]
        return [] if self.error else found[:_MOST_WARNINGS]

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def length(self) -> int:
        return len(self.lines) - (self.lines[-1] == "")

    @functools.cached_property
    def statements(self) -> list[lexer.Statement]:
        return lexer.statements(self.text)

    @functools.cached_property
    def code(self) -> str:
        """The text without comments or docstrings, and with one space between any two tokens.

        Whatever searches a student's code searches this, so that spacing cannot matter, and nor can
        an unused variable: that is left out too. An indented line starts with one space.
        """
        code = (
            token.text for token in lexer.tokens(self.text) if token.kind == "name" or token.fields
        )
        uses = Counter(re.findall(r"\w+", " ".join(code)))
        return "\n".join(
            " " * bool(lexer.indent_of(self.text, row[0])) + " ".join(token.text for token in row)
            for row in lexer.rows(self.text)
            if not _has_no_effect([token.text for token in row], uses)
        )

    @functools.cached_property
    def words(self) -> frozenset[str]:
        """Each name in the code, and each attribute with its dot too."""
        pieces = []
        for token in lexer.tokens(self.text):
            if token.kind in ("name", "op"):
                pieces.append(token.text)
            pieces += [field[0] for field in token.fields]
        code = " ".join(pieces)
        attributes = [f".{name}" for name in re.findall(r"\. *(\w+)", code)]
        return frozenset(re.findall(r"\w+", code) + attributes)

    @functools.cached_property
    def tree(self) -> ast.Module:
        """It is empty if the file has a syntax error."""
        tree = parsed(self.portable)
        return tree if isinstance(tree, ast.Module) else ast.Module([], [])

    @functools.cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @functools.cached_property
    def imports(self) -> list[Import]:
        """Each import is read on its own, so that a syntax error elsewhere does not hide it."""
        found, rows = [], lexer.rows(self.text)
        for first, row in enumerate(rows):
            if row[0].text in ("from", "import"):
                last = rows[lexer.end_of_statement(rows, first) - 1][-1]
                tree = parsed(self.text[row[0].start : last.end])
                if isinstance(tree, ast.Module):
                    found += [one for statement in tree.body for one in imports_by(statement)]
                else:  # Any of its words may be a module.
                    found.append(Import([], [token.text for token in row]))
        return found

    @functools.cached_property
    def imported_words(self) -> set[str]:
        """Every word of the imports. Any of them may be a module."""
        return {word for one in self.imports for word in (*one.path, *one.names)}

    def definition_of(self, name: str) -> ast.FunctionDef | ast.ClassDef | None:
        """Find a function or a class. Of two with one name, the later hides the earlier."""
        kinds = (ast.FunctionDef, ast.ClassDef)
        found = (node for node in self.nodes if isinstance(node, kinds) and node.name == name)
        return max(found, key=lambda node: node.lineno, default=None)

    def line_of(self, name: str) -> int | None:
        return getattr(self.definition_of(name), "lineno", None)

    def methods_of(self, class_name: str) -> dict[str, ast.FunctionDef]:
        body = getattr(self.definition_of(class_name), "body", [])
        return {node.name: node for node in body if isinstance(node, ast.FunctionDef)}

    def statement_at(self, line: int) -> ast.stmt | None:
        """Find the statement, or the heading, that a line is part of."""
        found = (n for n in self.nodes if isinstance(n, ast.stmt) and line in own_lines(n))
        return max(found, key=lambda node: node.lineno, default=None)

    def function_at(self, line: int) -> ast.FunctionDef | None:
        functions = (node for node in self.nodes if isinstance(node, ast.FunctionDef))
        around = (f for f in functions if f.lineno < line <= (f.end_lineno or 0))
        return max(around, key=lambda function: function.lineno, default=None)


Sources = Mapping[str, Source]  # By the handout's name for the module, or a helper's own.


def _has_no_effect(row: list[str], uses: Mapping[str, int]) -> bool:
    """Recognise a docstring, or a value that is stored and never used."""
    match row:
        case [only]:
            return only.endswith(('"""', "'''"))
        case [name, "=", *value] if "(" not in value or "".join(value) in _EMPTY_COLLECTIONS:
            return uses[name] == 1 and not type_named(name)
    return False


@functools.cache
def starter(module: str) -> Source:
    return Source(f"{module}.py", starter_text(f"{module}.py"))


def part_of(module: str) -> str:
    """Name the part of the rubric that a file's faults belong to."""
    return module if module in WRITTEN else "submission"


def is_begun(module: str, sources: Sources) -> bool:
    """Say whether one of the seven files has code other than the starter's."""
    is_there = module in REQUIRED and module in sources
    return is_there and sources[module].code not in ("", starter(module).code)


def is_still_the_starter(part: str, sources: Sources) -> bool:
    """Say whether a part's file is there with no work in it. Its class may be in another file."""
    is_elsewhere = any(
        re.search(rf"(?im)^class {part}\b", sources[m].code) for m in sources if m != part
    )
    return part in WRITTEN and part in sources and not (is_begun(part, sources) or is_elsewhere)


def parsed(text: str | bytes, flags: int = ast.PyCF_ONLY_AST) -> object:
    """Give the syntax tree, or the SyntaxError. With no flags, it is compiled in full."""
    try:
        with _parsing:
            return compile(text, _COMPILED_AS, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        return error
    except ValueError:
        return SyntaxError("this is not a text file")
    except (RecursionError, MemoryError):
        return SyntaxError("the code is nested too deeply")


def syntax_error(text: str | bytes) -> SyntaxError | None:
    result = parsed(text, flags=0)
    return result if isinstance(result, SyntaxError) else None
