"""Finding the named mistakes that no form can match. Each has a row and an example in table.py."""

import ast
import keyword
import re
from collections.abc import Iterator

from pokerlab.assignment.vocabulary import TYPES
from pokerlab.checker.mistakes import statements
from pokerlab.checker.mistakes.edits import Replacement
from pokerlab.checker.mistakes.names import BUILTINS, is_near
from pokerlab.checker.mistakes.patterns import Context
from pokerlab.checker.probe.protocol import TESTS
from pokerlab.checker.probe.trees import bound_by, imports_by, name_of
from pokerlab.checker.reading import lexer

_PASTED = dict(zip("“”„‘’\u00a0\u2003\u3000–−：，（）", '"""\'\'   --:,()', strict=True))
_PASTED |= dict.fromkeys("\u200b\ufeff\0", "")
_LIST_METHODS = ("sort", "shuffle", "pop", "copy", "split", "reverse")
_TAKE_A_FUNCTION = ("assertRaises", "raises", "map", "filter", "register", "callable", "partial")


def pasted_characters(context: Context) -> Iterator[Replacement]:
    code = context.source.code
    for statement in context.statements:
        has_apostrophe = any(token.text == "’" for token in statement.tokens)
        quote = "'" if code.count("'") > code.count('"') and not has_apostrophe else '"'
        for token in statement.tokens:
            if token.text in _PASTED:
                yield Replacement(token.start, token.end, _PASTED[token.text].replace('"', quote))


def docstring_quotes(context: Context) -> Iterator[Replacement]:
    """Find a one-line docstring that has the wrong number of quotes at one end."""
    last = context.statements[-1].lines[-1] if context.statements else 0
    pattern = r'(?m)^[ \t]*("{0,4})([A-Z][^"\n]*?)("{0,4})[ \t]*$'
    for found in re.finditer(pattern, context.source.text):
        quotes = {len(found[1]), len(found[3])}
        line = context.source.text.count("\n", 0, found.start()) + 1
        if 3 in quotes and not quotes <= {0, 3} and line <= last:
            yield Replacement(found.start(1), found.end(3), f'"""{found[2]}"""')


def equals_in_a_condition(context: Context) -> Iterator[Replacement]:
    for statement in context.statements:
        words = [token.text for token in statement.tokens]
        is_condition = statement.keyword in ("if", "elif", "while", "return", "assert")
        for place, token in enumerate(statement.tokens):
            is_in_brackets = token.text in ("=", ":") and lexer.depth(statement.tokens[:place]) > 0
            if statement.keyword == "def" or (token.text == ":" and not is_in_brackets):
                break
            if token.text == "=" and not _names_an_argument(words[:place]):
                is_second = "=" in words[:place] and "and" in words
                if is_condition or is_in_brackets or is_second:
                    yield Replacement(token.start, token.end, "==")


def else_with_a_condition(context: Context) -> Iterator[Replacement]:
    """Change it to `elif` if another branch follows, and otherwise to a plain `else`."""
    for statement in context.statements:
        words = [token.text for token in statement.tokens]
        if len(words) > 2 and words[0] == "else" and words[1] not in ("if", ":", "{"):
            later = (one for one in statements.split(context.source) if one.line > statement.line)
            after = next((one for one in later if len(one.indent) <= len(statement.indent)), None)
            if after and after.indent == statement.indent and after.keyword in ("elif", "else"):
                yield Replacement(statement.tokens[0].start, statement.tokens[0].end, "elif")
            else:
                yield Replacement(statement.span.start, statement.span.stop, "else:")


def _names_an_argument(before: list[str]) -> bool:
    """Say whether an `=` after these words is as in `print(end=` or `print(x, end=`."""
    match before:
        case [*_, ",", _]:
            return True
        case [*_, called, "(", _]:
            return not keyword.iskeyword(called)
    return False


def _methods(context: Context) -> Iterator[ast.FunctionDef]:
    for node in context.source.nodes:
        if isinstance(node, ast.ClassDef):
            yield from (method for method in node.body if isinstance(method, ast.FunctionDef))


def _bare_names(function: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(function) if isinstance(node, ast.Name)]


def _parameters_start(context: Context, function: ast.FunctionDef) -> int:
    return context.source.text.index("(", context.span(function)[0]) + 1


def _outside_classes(context: Context) -> set[str]:
    """The names that Python, the imports and the file's own top level define."""
    found = context.names.visible(context.module) - context.names.variables[context.module]
    for statement in context.source.tree.body:
        parts = [statement, *getattr(statement, "names", ()), *getattr(statement, "targets", ())]
        found.update(name for part in parts for name in bound_by(part))
    return found


def is_module_level(context: Context, name: str) -> bool:
    """Say whether a name is a global variable of the file, and not an attribute or a method."""
    if name in context.names.fields or any(method.name == name for method in _methods(context)):
        return False
    return name in _outside_classes(context) - BUILTINS


def no_self_parameter(context: Context) -> Iterator[Replacement]:
    for method in _methods(context):
        parameters = [argument.arg for argument in method.args.args]
        used = {node.id for node in _bare_names(method)}
        # A first parameter that is never used may be meant for `self`.
        has_its_own = parameters and (
            not used >= {"self", parameters[0]} or is_near(parameters[0], "self")
        )
        if not (method.decorator_list or "self" in parameters or has_its_own):
            start = _parameters_start(context, method)
            yield Replacement(start, start, "self, " if parameters else "self")


def no_second_parameter(context: Context) -> Iterator[Replacement]:
    for method in _methods(context):
        if method.name in ("__init__", "__lt__", "__eq__") and len(method.args.args) == 1:
            unknown = {node.id for node in _bare_names(method)} - context.names.visible(
                context.module
            )
            if len(unknown) == 1 and unknown <= {"other", "the_array"}:
                end = context.source.text.index(")", _parameters_start(context, method))
                yield Replacement(end, end, f", {min(unknown)}")


def no_self_before(context: Context) -> Iterator[Replacement]:
    """Find an attribute or a method that is used without `self.`."""
    methods = {method.name for method in _methods(context)}
    of_self = {
        node.attr
        for node in context.source.nodes
        if isinstance(node, ast.Attribute) and name_of(node.value) == "self"
    }
    members = methods | of_self | ({"hand_type", "_cards"} if "classify" in methods else set())
    outer = _outside_classes(context)
    for method in _methods(context):
        for node in _possible_attributes(method, outer):
            change = context.before(node, "self.")
            has_a_comma_for_the_dot = context.source.text[: change.start].endswith("self,")
            is_a_member = node.id in members or node.id.startswith("assert")
            if is_a_member and not has_a_comma_for_the_dot:
                yield change


def _possible_attributes(method: ast.FunctionDef, outer: set[str]) -> list[ast.Name]:
    """List the names in a method that are not parameters, globals or working local variables."""
    nodes = list(ast.walk(method))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    if "self" not in parameters:
        return []
    names = [node for node in _bare_names(method) if node.id not in parameters | outer]
    stored = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    local = stored & {node.id for node in names if isinstance(node.ctx, ast.Load)}
    if method.name in ("__init__", "setUp"):
        # Here a variable is probably meant to be kept, unless the attribute is used as well.
        local &= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return [node for node in names if node.id not in local]


def not_called(context: Context) -> Iterator[Replacement]:
    names, nodes = context.names, context.source.nodes
    methods = {*names.functions, *_LIST_METHODS} - names.fields
    meant: list[ast.AST] = []  # These rightly refer to a function without calling it.
    for node in nodes:
        if isinstance(node, ast.Call):
            meant += [node.func, *(keyword.value for keyword in node.keywords)]
            meant += node.args if name_of(node.func) in _TAKE_A_FUNCTION else []
    for node in nodes:
        match node:
            case ast.Assign(value=ast.Name("Deck") as name) | ast.Attribute(
                ast.Name("super") as name
            ):
                yield context.after(name, "()")
            case ast.Expr(ast.Name(word) as name) if word in names.functions:
                yield context.after(name, "()")
            case ast.Attribute(owner, word, ast.Load()) if word in methods and node not in meant:
                if name_of(owner) not in (*names.classes, "mark", "pytest"):
                    yield context.after(node, "()")


def not_returned(context: Context) -> Iterator[Replacement]:
    """__lt__ and __eq__ are left out: adding their `return` would do the student's work."""
    for function in context.source.nodes:
        if isinstance(function, ast.FunctionDef) and not function.name.startswith(("__", "test")):
            match function.body[-1]:
                case ast.Expr(ast.Compare(ast.Attribute(attr="hand_type")) | ast.Constant(str())):
                    pass
                case ast.Expr(ast.Call(called)) as last if name_of(called) in ("pop", "all"):
                    yield context.before(last, "return ")
                case ast.Expr(value) as last if not isinstance(value, ast.Call | ast.Yield):
                    yield context.before(last, "return ")


def result_of_classify(context: Context) -> Iterator[Replacement]:
    dropped = {node.value for node in context.source.nodes if isinstance(node, ast.Expr)}
    is_fixed = "hand . classify ( ) or hand . hand_type" in context.source.code
    if context.module not in TESTS or is_fixed:
        return
    for node in context.source.nodes:
        match node:
            case ast.Call(ast.Attribute(hand, "classify"), []) if node not in dropped:
                yield context.before(node, "[hand.classify() or hand.hand_type for hand in [")
                yield Replacement(context.span(hand)[1], context.span(node)[1], "]][0]")


def card_for_its_rank(context: Context) -> Iterator[Replacement]:
    """Find a Card that is used in arithmetic, or compared with a rank or a suit."""
    lists, cards = {"_cards", "the_array"}, {"other"}

    def is_list(node: ast.expr) -> bool:
        match node:
            case ast.Call(ast.Name("sorted" | "list"), [inner]) | ast.Subscript(inner, ast.Slice()):
                return is_list(inner)
        return name_of(node) in lists

    def is_card(node: ast.expr) -> bool:
        if isinstance(node, ast.Subscript):
            return is_list(node.value) and not is_list(node)
        return isinstance(node, ast.Name) and node.id in cards

    for node in sorted(context.source.nodes, key=lambda node: getattr(node, "lineno", 0)):
        match node:
            case ast.Assign([ast.Tuple(targets)], value) if is_list(value):
                cards.update(map(name_of, targets))
            case ast.Assign([ast.Name(name)], value) if is_list(value) or is_card(value):
                (lists if is_list(value) else cards).add(name)
            case ast.For(ast.Name(name), value) if is_list(value):
                cards.add(name)

    def field_of(node: ast.expr) -> str:
        value = getattr(node, "value", None) if isinstance(node, ast.Constant) else None
        if name_of(node) == "suit" or value in ("C", "D", "H", "S"):
            return ".suit"
        return (
            ".rank"
            if name_of(node) == "rank" or type(value) is int or isinstance(node, ast.BinOp)
            else ""
        )

    for node in context.source.nodes if "rank" in context.names.fields else []:
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub(), right):
                yield from (context.after(side, ".rank") for side in (left, right) if is_card(side))
            case ast.Compare(left, _, others):
                field = max(map(field_of, [left, *others]))
                sides = [side for side in (left, *others) if field and is_card(side)]
                yield from (context.after(side, field) for side in sides)


def unchanging_counter(context: Context) -> Iterator[Replacement]:
    """An edit cannot insert the line that increments it, so make the loop a `for`."""
    for node in context.source.nodes:
        match node:
            case ast.While(ast.Compare(ast.Name(counter), [ast.Lt() | ast.LtE() as sign], [limit])):
                inside = [inner for statement in node.body for inner in ast.walk(statement)]
                stored = [name for inner in inside for name in bound_by(inner)]
                moves = any(name == counter or is_near(name, counter) for name in stored)
                if not moves and not {*stored} & {*map(name_of, ast.walk(limit))}:
                    end = ast.unparse(limit) + " + 1" * isinstance(sign, ast.LtE)
                    start, stop = (
                        context.span(node)[0],
                        context.source.text.index(":", context.span(node.test)[1]),
                    )
                    yield Replacement(start, stop, f"for {counter} in range({counter}, {end})")


def circular_import(context: Context) -> Iterator[Replacement]:
    used = {node.id for node in _bare_names(context.source.tree)}
    for node in context.source.tree.body:
        for path, names in imports_by(node)[:1]:
            other = context.sources.get(".".join(path))
            defined = {name for part in ast.walk(node) for name in bound_by(part)}
            is_needed = "*" in names or used & defined
            if other and context.module in other.imported_words and not is_needed:
                yield Replacement(*context.span(node), "")


def type_in_quotes(context: Context) -> Iterator[Replacement]:
    """Look only in the unit tests. In pokerhand.py, this is priced as a Habit."""
    for token in lexer.tokens(context.source.text) if context.module.startswith("test2") else []:
        if token.kind == "string" and token.text[1:-1] in (*TYPES, "TWO_PAIRS"):
            yield Replacement(token.start, token.end, token.text[1:-1])


def second_value_as_a_message(context: Context) -> Iterator[Replacement]:
    for node in context.source.nodes:
        match node:
            case ast.Call(ast.Attribute(attr="assertTrue") as method, [got, want]):
                end = context.span(method)[1]
                change = Replacement(
                    end - len("assertTrue"), end, "assertEqual", "assertTrue(a, b)"
                )
            case ast.Assert(got, ast.expr() as want):
                comma = context.source.text.index(",", context.span(got)[1])
                change = Replacement(comma, comma + 1, " ==", "assert a, b")
            case _:
                continue
        is_a_test = isinstance(got, ast.Compare | ast.BoolOp | ast.UnaryOp)
        is_text = isinstance(want, ast.JoinedStr) or isinstance(getattr(want, "value", 0), str)
        if not (is_a_test or is_text):
            yield change


def commas_between_cards(context: Context) -> Iterator[Replacement]:
    for token in lexer.tokens(context.source.text):
        if re.fullmatch(r"""["'](\w{1,2}[CDHS], *){4}\w{1,2}[CDHS]["']""", token.text):
            yield Replacement(token.start, token.end, re.sub(", *", " ", token.text))
