"""Which lines to try first: the traceback's, what they use, then whatever looks odd."""

import ast
import re
from collections.abc import Iterable, Iterator

from pokerlab.assignment.vocabulary import TYPES
from pokerlab.checker.mending.lexicon import Lexicon
from pokerlab.checker.mending.symptoms import Symptoms
from pokerlab.checker.source import Source, Sources

Weights = dict[tuple[str, int], float]  # By module and line.


def _name(node: ast.AST) -> str:
    return str(
        getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "name", "")
    )


def _heading(node: ast.stmt) -> range:
    """A statement's own lines, without those of its block."""
    body = getattr(node, "body", None)
    return range(
        node.lineno, max(node.lineno + 1, body[0].lineno if body else (node.end_lineno or 0) + 1)
    )


def _whole(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or 0) + 1)


def _statements(source: Source) -> list[ast.stmt]:
    return [node for node in source.nodes if isinstance(node, ast.stmt)]


def of_behaviour(sources: Sources, symptoms: Symptoms, answers: Iterable[str]) -> Weights:
    """`answers` are the wrong types that were given."""
    weights: Weights = {}
    modules = {source.name: module for module, source in sources.items()}

    def suspect(module: str, lines: Iterable[int], weight: float) -> None:
        for line in lines:
            weights[module, line] = max(weight, weights.get((module, line), 0))

    for order, problem in enumerate((symptoms.crashes or symptoms.problems)[:3]):
        for depth, (file, line) in enumerate(problem.stack[:4]):
            if file in modules:
                weight = (6 if symptoms.crashes else 4) - min(depth, 2) / 2 - order
                suspect(modules[file], [line], weight)
                for node in _statements(sources[modules[file]]):
                    suspect(
                        modules[file], _heading(node) if line in _heading(node) else (), weight - 1
                    )
                    # The function's parameters, and the conditions and loops that led here.
                    suspect(
                        modules[file], _heading(node) if line in _whole(node) else (), weight - 1.5
                    )

    leads = set(symptoms.blamed)
    if not any(problem.stack for problem in symptoms.crashes):
        leads |= {goal.split()[0] for goal in symptoms.failed} | {*answers}
    leads |= {"TWO_PAIRS"} if "TWO_PAIR" in leads else set()
    leads |= {"classify"} if len(leads & {*TYPES}) > 4 else set()
    for module, source in sources.items():
        for node in _statements(source):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                if node.name in leads or ("deal" in leads and node.name.startswith("deal")):
                    first = (
                        node.body[0]
                        if isinstance(node.body[0], ast.FunctionDef)
                        else node.body[min(1, len(node.body) - 1)]
                    )
                    suspect(module, _whole(first if isinstance(node, ast.ClassDef) else node), 2.5)
                    suspect(module, _heading(node), 3)
                continue
            own = [node.body[0]] if isinstance(node, ast.If) else []
            text = " ".join(
                source.lines[n - 1] for part in [node, *own] for n in _heading(part)[:30]
            )
            if leads & {*re.findall(r"\w+", text)}:
                suspect(module, _heading(node), 3)

    for _ in range(3):
        used: dict[str, float] = {}
        for (module, line), weight in weights.items():
            for word in re.findall(r"\w+", sources[module].lines[line - 1].partition("#")[0]):
                used[word] = max(weight, used.get(word, 0))
        for module, source in sources.items():
            for name, lines in _definitions(source):
                if used.get(name, 0) > 1 and name != "self":
                    suspect(module, lines, used[name] - 1)
    return weights


def _definitions(source: Source) -> Iterator[tuple[str, range]]:
    """Yield each name, and the lines that give it a value or change it."""
    statements = _statements(source)
    for node in statements:
        targets = [*getattr(node, "targets", ()), *filter(None, [getattr(node, "target", None)])]
        match node:
            case ast.FunctionDef(name):
                yield name, _whole(node)
            case ast.ClassDef(name):
                yield name, _heading(node)
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                yield from ((alias.asname or alias.name, _whole(node)) for alias in aliases)
            case ast.Expr(ast.Call(ast.Attribute(changed))):
                targets = [changed]
        for name in {_name(inner) for target in targets for inner in ast.walk(target)}:
            yield name, _heading(node)
            for loop in statements:
                if isinstance(loop, ast.For | ast.While | ast.If) and node in loop.body:
                    yield name, _heading(loop)


def odd_lines(source: Source, lexicon: Lexicon) -> set[int]:
    """Lines that are good Python, but that nobody means."""
    odd = set()
    used = {_name(node) for node in source.nodes if isinstance(node, ast.Name | ast.Attribute)}
    called = {node.func for node in source.nodes if isinstance(node, ast.Call)}
    for node in source.nodes:
        match node:
            case ast.Attribute(attr=word) if (
                node not in called and lexicon.has(word, "(") and not lexicon.has("@", "property")
            ):
                odd.add(node.lineno)
            case ast.While(test, block) if _is_only_read(
                {*map(_name, ast.walk(test))} - {""}, block
            ):
                odd |= {node.lineno, *range((node.end_lineno or 0) + 1, (node.end_lineno or 0) + 3)}
            case ast.Expr(ast.Constant()) | ast.Expr(ast.Yield()):
                pass
            case ast.Expr(value) if not isinstance(value, ast.Call):
                odd.add(node.lineno)
            case ast.AnnAssign(value=None) | ast.UnaryOp(ast.UAdd()) | ast.Tuple([_]):
                odd.add(node.lineno)
            case ast.Assign([ast.Tuple([ast.Name("self"), *_])]) | ast.Return(
                ast.Attribute(attr="pop")
            ):
                odd.add(node.lineno)
            case ast.Assign(
                value=ast.Call(ast.Attribute(attr="sort" | "shuffle" | "append" | "classify"))
            ):
                odd.add(node.lineno)
            case ast.Name(word, ast.Store()) | ast.Attribute(attr=word) if len(
                word
            ) > 1 and not lexicon.is_known(word):
                odd.add(node.lineno)
            case ast.Attribute(attr=word, ctx=ast.Store()) | ast.Name(word, ast.Store()) if (
                "type" in word and not isinstance(node, ast.Attribute)
            ):
                odd.add(node.lineno)
            case ast.Compare(ast.Name("__name__"), _, [ast.Constant(word)]) if word != "__main__":
                odd.add(node.lineno)
            case ast.Call(ast.Name("print"), [ast.Constant(str(text))]) if "{" in text:
                odd.add(node.lineno)
            case ast.Constant(str(word)) if word in TYPES:
                odd.add(node.lineno)
        body = getattr(node, "body", None)
        for before, inner in (
            zip([None, *body], body, strict=False) if isinstance(body, list) else ()
        ):
            if isinstance(before, ast.Return):
                odd |= {before.lineno, inner.lineno}
            if isinstance(inner, ast.FunctionDef):
                has_self = [argument.arg for argument in inner.args.args[:1]] == ["self"]
                misplaced = has_self != isinstance(node, ast.ClassDef) and not inner.decorator_list
                unused = (
                    inner.name not in used
                    and not lexicon.is_known(inner.name)
                    and not inner.name.startswith("test")
                )
                if misplaced or unused:
                    odd.add(inner.lineno)
    return {line for line in odd if line <= len(source.lines)}


def _is_only_read(names: set[str], block: list[ast.stmt]) -> bool:
    inside = [node for part in block for node in ast.walk(part)]
    changed = [n for n in inside if isinstance(getattr(n, "ctx", None), ast.Store)]
    changed += [
        n.func.value
        for n in inside
        if isinstance(n, ast.Call) and isinstance(n.func, ast.Attribute)
    ]
    return not names & set(map(_name, changed))


def of_syntax(
    source: Source, code: list[str], error: SyntaxError
) -> tuple[dict[int, float], dict[int, float]]:
    """Return the lines that Python points to, and those from which a mistake could reach them."""
    numbers = [n for n, line in enumerate(code, 1) if line.strip()]
    at = min(error.lineno or 1, len(code))
    named = [at, *map(int, re.findall(r"on line (\d+)", error.msg))]
    near = dict.fromkeys(
        [n for n in numbers if n < at][-1:] + [n for n in numbers if n > at][:1], 4.0
    )
    near |= dict.fromkeys(named, 5.0)
    if error.end_lineno and error.end_lineno <= len(code):
        near.setdefault(error.end_lineno, 4.5)
    around = sorted(numbers, key=lambda n: abs(n - at))[:50]
    far = {n: 3 - min(2, abs(n - at) / 5) for n in around if n not in near}
    return near, far
