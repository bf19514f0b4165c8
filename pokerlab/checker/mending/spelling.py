"""Near misses of spelling: a word that means nothing, one slip away from one that does."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pokerlab.checker import lexer
from pokerlab.checker.jobs import task_of
from pokerlab.checker.mistakes.edits import Change, Edit, Way, new_lines
from pokerlab.checker.mistakes.names import (
    ATTRIBUTES,
    BUILTINS,
    HANDOUTS,
    MODULES,
    UNUSUAL,
    is_near,
    is_one_slip,
)
from pokerlab.checker.mistakes.patterns import Scene
from pokerlab.checker.source import Source, Sources

_CALLED_BY_PYTHON = {word for word in ATTRIBUTES if word.startswith(("__", "setUp"))}


class _Word(NamedTuple):
    text: str
    after: str = ""  # With "." or "from", it is this word only where it follows that.


def loose_words(scene: Scene) -> Iterator[list[Edit]]:
    """Yield the readings of each word that is used but never defined, or defined but never used."""
    for word, others in _loose(scene).items():
        yield _readings(scene, word, others)


def missing_attribute(scene: Scene, name: str) -> list[Edit]:
    """Read an attribute that some object lacked, though another of the program's may have it."""
    return _readings(scene, _Word(name, "."), scene.names.attributes)


def missing_name(scene: Scene, name: str) -> list[Edit]:
    """Read a name that Python did not find, if the program defines it nowhere."""
    return _readings(scene, _Word(name), _loose(scene).get(_Word(name), ()))


def _loose(scene: Scene) -> dict[_Word, set[str]]:
    """Give each loose word, and the words that might stand in its place."""
    names = scene.names
    visible, modules = names.visible(scene.module), names.modules | MODULES
    members = names.fields | names.functions | names.classes
    used = {*names.reads, *HANDOUTS, *_CALLED_BY_PYTHON}
    used_after_a_dot = {*names.reads_after_a_dot, *HANDOUTS, *_CALLED_BY_PYTHON}
    loose = {}
    for node in scene.source.nodes:
        match node:
            case ast.Name(word, ast.Load()) if word not in visible | members | modules | HANDOUTS:
                loose[_Word(word)] = visible - UNUSUAL
            case ast.Attribute(attr=word, ctx=ast.Load()) if word not in names.attributes:
                loose[_Word(word, ".")] = names.attributes
            case ast.Attribute(attr=word, ctx=ast.Store()) if word not in used_after_a_dot:
                loose[_Word(word, ".")] = used_after_a_dot
            case ast.keyword(str(word)) if not names.is_known(word):
                loose[_Word(word)] = names.attributes
            case ast.ImportFrom(str(word)) if word not in modules:
                loose[_Word(word, "from")] = modules
            case ast.Import([ast.alias(word)]) if word not in modules:
                loose[_Word(word)] = modules
            case ast.alias(word, None) if word not in (*used, *names.attributes, *modules):
                loose.setdefault(_Word(word), used | names.classes)
            case ast.FunctionDef(word) if word not in used and not word.startswith("test"):
                prefix = re.match(r"[a-zA-Z][a-z]*", word)
                is_a_test = prefix and is_near(prefix[0], "test") and "self" in visible
                loose[_Word(word)] = {re.sub(r"^.[a-z]*", "test", word)} if is_a_test else used
            case ast.ClassDef(word) if word not in used:
                loose[_Word(word)] = used
            case ast.Name(word, ast.Store()) | ast.arg(word) if word not in used:
                loose[_Word(word)] = used - names.classes  # Nobody means to hide a class.
    return loose


def _readings(scene: Scene, word: _Word, others: Iterable[str]) -> list[Edit]:
    """Where two spellings meet, change the weaker. Each other spelling gives a reading.

    A test's spelling never changes the classes, nor theirs a test: each has its own search.
    """
    edits, own = [], _strength(word, scene)
    modules = [module for module in scene.sources if task_of(module) == task_of(scene.module)]
    for text in sorted(other for other in others if is_near(word.text, other)):
        other = _Word(text, word.after)
        homes = [module for module in modules if _renamed(module, scene.sources, other, word)]
        strength = _strength(other, scene)
        if own <= strength or not homes or (homes[1:] and scene.module not in homes):
            edits += _renamed(scene.module, scene.sources, word, other)
        if own >= strength and homes:
            home = scene.module if scene.module in homes else homes[0]
            edits += _renamed(home, scene.sources, other, word)
    return edits


def _strength(word: _Word, scene: Scene) -> tuple[bool, int, bool, bool]:
    """The handout's or Python's spelling wins; then that on more lines; then one made of words."""
    pythons = ATTRIBUTES if word.after == "." else BUILTINS | MODULES | _CALLED_BY_PYTHON
    is_standard = word.text in HANDOUTS or word.text in pythons or word.text in scene.sources
    lines = sum(len(new_lines(one, _changes(one, word, ""))) for one in scene.sources.values())
    text = " ".join(source.text for source in scene.sources.values())
    elsewhere = set(_pieces(re.sub(rf"(?<![\w]){word.text}\b", "", text)))
    return is_standard, lines, elsewhere.issuperset(_pieces(word.text)), word.text.islower()


def _pieces(text: str) -> list[str]:
    return [piece.lower() for piece in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)]


def _changes(source: Source, word: _Word, new: str) -> Iterator[Change]:
    tokens = lexer.tokens(source.text) if word.text in source.words else []
    for before, token in zip(["", *(token.text for token in tokens)], tokens, strict=False):
        follows = (word.after, "def") if word.after == "." else (word.after,)
        if token.text == word.text and (before in follows if word.after else before != "from"):
            yield Change(token.start, token.end, new)
        for field in token.fields:
            pattern = rf"(?<={re.escape(word.after)})\b{word.text}\b"
            text = re.sub(pattern, new, field[0])
            yield Change(token.start + field.start(), token.start + field.end(), text)


def _renamed(module: str, sources: Sources, word: _Word, other: _Word) -> list[Edit]:
    if not (lines := new_lines(sources[module], _changes(sources[module], word, other.text))):
        return []
    advice, habit = f"`{word.text}` should be `{other.text}`", (word.text, other.text)
    doubt = not is_one_slip(word.text, other.text)
    return [Edit(Way.SPELLING, module, min(lines), lines, advice, habit, (doubt,))]
