"""Near misses of spelling: a word that means nothing, one slip away from one that does."""

import ast
import re
from collections.abc import Iterator

from pokerlab.checker import lexer
from pokerlab.checker.mending.edits import Change, Edit, Way, new_lines
from pokerlab.checker.mending.names import (
    ATTRIBUTES,
    BUILTINS,
    HANDOUTS,
    MODULES,
    UNUSUAL,
    Names,
    is_near,
    is_one_slip,
)
from pokerlab.checker.source import Sources


def loose_words(module: str, sources: Sources, names: Names) -> Iterator[list[Edit]]:
    """Yield the readings of each word that is used but never defined, or defined but never used."""
    modules = names.modules | MODULES
    for statement in sources[module].statements:
        if statement.keyword == "from" and (token := statement.tokens[1]).text not in modules:
            near = sorted(other for other in modules if is_near(token.text, other))
            span = slice(token.start, token.end)
            yield [e for other in near for e in _renamed(module, sources, token.text, other, span)]

    for word, candidates in _loose(module, sources, names).items():
        near = sorted(other for other in candidates if is_near(word, other))
        # Where a name is defined one way and used another, either may be the misspelling.
        is_used = word in names.reads
        twins = [o for o in near if (o not in names.reads if is_used else not names.is_known(o))]
        twins = [other for other in twins if other not in ATTRIBUTES | BUILTINS | modules]
        edits = []
        for other in twins or near:
            own, others = _standing(word, sources), _standing(other, sources)
            if own <= others or not twins:
                edits += _renamed(module, sources, word, other)
            if own >= others and twins:
                edits += [edit for home in sources for edit in _renamed(home, sources, other, word)]
        yield edits


def _loose(module: str, sources: Sources, names: Names) -> dict[str, set[str]]:
    """Give each loose word, and the words that might stand in its place."""
    visible, attributes, modules = (
        names.visible(module),
        names.attributes,
        names.modules | MODULES,
    )
    used = {
        *names.reads,
        *HANDOUTS,
        *(word for word in ATTRIBUTES if word.startswith(("__", "setUp"))),
    }
    loose = {}
    for node in sources[module].nodes:
        match node:
            case ast.Name(word, ast.Load()) if not names.is_known(word) and word not in modules:
                loose[word] = visible - UNUSUAL
            case ast.Attribute(attr=word, ctx=ast.Load()) | ast.keyword(str(word)):
                if not names.is_known(word):
                    loose[word] = attributes
            case ast.Import([ast.alias(word)]) if word not in modules:
                loose[word] = modules
            case ast.alias(word, None) if word not in (*used, *attributes, *modules):
                loose.setdefault(word, used | names.classes)
            case ast.FunctionDef(word) if word not in used and not word.startswith("test"):
                prefix = re.match(r"[a-zA-Z][a-z]*", word)
                is_a_test = prefix and is_near(prefix[0], "test") and "self" in visible
                loose[word] = {re.sub(r"^.[a-z]*", "test", word)} if is_a_test else used
            case ast.Attribute(attr=word) | ast.ClassDef(word) if word not in used:
                loose[word] = used
            case ast.Name(word, ast.Store()) | ast.arg(word) if word not in used:
                loose[word] = used - names.classes  # Nobody means a variable to hide a class.
    return loose


def blamed_word(module: str, sources: Sources, names: Names, word: str, span: slice) -> list[Edit]:
    """Read a word that Python has not found in one statement, though it may be known elsewhere."""
    after_a_dot = re.search(rf"\. *{word}\b", sources[module].text[span])
    candidates = names.attributes if after_a_dot else names.visible(module) - UNUSUAL
    others = sorted(other for other in candidates if is_near(word, other))
    return [edit for other in others for edit in _renamed(module, sources, word, other, span)]


def _standing(word: str, sources: Sources) -> tuple[bool, bool, int, bool]:
    """Of two spellings, the right one is a known word, or is made of words, or is the commoner."""
    text = " ".join(source.text for source in sources.values())
    elsewhere = set(_pieces(re.sub(rf"(?<![\w]){word}\b", "", text)))
    is_given = word in HANDOUTS or word in BUILTINS or word in ATTRIBUTES or word in MODULES
    uses = sum(len(re.findall(rf"\b{word}\b", source.code)) for source in sources.values())
    return is_given, elsewhere.issuperset(_pieces(word)), uses, word.islower()


def _pieces(text: str) -> list[str]:
    return [piece.lower() for piece in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)]


def _renamed(
    module: str, sources: Sources, word: str, other: str, span: slice | None = None
) -> list[Edit]:
    changes = []
    tokens = lexer.tokens(sources[module].text)
    for before, token in zip([None, *tokens], tokens, strict=False):
        names_a_module = before is not None and before.text == "from"
        if span.start <= token.start < span.stop if span else not names_a_module:
            if token.text == word:
                changes.append(Change(token.start, token.end, other))
            for field in token.fields:
                new = re.sub(rf"\b{word}\b", other, field[0])
                changes.append(Change(token.start + field.start(), token.start + field.end(), new))
    if not (new_text := new_lines(sources[module], changes)):
        return []
    advice = f"`{word}` should be `{other}`"
    doubt = not is_one_slip(word, other)
    return [Edit(Way.SPELLING, module, min(new_text), new_text, advice, (word, other), (doubt,))]
