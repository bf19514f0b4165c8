"""For plain_run.py: the values on a file's lines, found as a debugger would find them.

The checker rewrites a student's code to record its values. This rewrites nothing: it stops at each
line with sys.settrace, and evaluates that line's expressions on a copy of the variables.
"""

import ast
import contextlib
import copy
import enum
import os
import re
import sys
from collections import Counter, defaultdict
from types import SimpleNamespace

SIGNS = {"Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=", "Gt": ">", "GtE": ">=", "In": "in"}
SIGNS |= {"NotIn": "not in", "Is": "is", "IsNot": "is not"}
MOST_RUNS_NOTED = 20
NUMBER_OR_ODD_CARD = re.compile(r"Card\(-?\d+, '.'\)|-?\b\d+\b")
FACES = {11: "J", 12: "Q", 13: "K", 14: "A"}


def text_of(value):
    """Write a value as the manual says that a report does."""
    if type(value).__name__ == "Card":
        stored = getattr(value, "__dict__", None) or {"rank": value.rank, "suit": value.suit}
        rank, suit = (next(v for k, v in stored.items() if n in k) for n in ("rank", "suit"))
        is_real = rank in range(2, 15)
        return f"{FACES.get(rank, rank)}{suit}" if is_real else f"Card({rank!r}, {suit!r})"
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{text_of(k)}: {text_of(v)}" for k, v in value.items()) + "}"
    if isinstance(value, set | frozenset) and value:
        return "{" + ", ".join(sorted(map(text_of, value))) + "}"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(text_of, value)) + (",)" if len(value) == 1 else ")")
    if isinstance(value, list | type({}.values()) | type({}.keys()) | type({}.items())):
        return "[" + ", ".join(map(text_of, value)) + "]"
    is_plain = isinstance(value, str | int | float | range | set) or value is None
    return repr(value) if is_plain else f"<{type(value).__name__}>"


def statements_by_line(text):
    """Give the innermost statement of each line. A block's heading has only its own lines."""
    found = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.stmt):
            body = getattr(node, "body", None)
            last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno
            for line in range(node.lineno, last + 1):
                found.setdefault(line, []).append(node)
    return found


def variables_read(statement, frame, with_indexes=True):
    """Yield the code and the value of each variable or attribute in a statement's heading."""
    nodes = [value for name, value in ast.iter_fields(statement) if name not in ("body", "orelse")]
    for node in nodes:
        if isinstance(node, list):
            nodes += node
        elif isinstance(node, ast.Subscript) and not with_indexes:
            nodes.append(node.value)
        elif isinstance(node, ast.AST):
            nodes += ast.iter_child_nodes(node)
            code = ast.unparse(node)
            if re.fullmatch(r"[a-z_]\w*(\.\w+)*", code) and isinstance(
                node, ast.Name | ast.Attribute
            ):
                with contextlib.suppress(Exception):
                    yield code, eval(code, {**frame.f_globals, **frame.f_locals})


class Tracing:
    def __init__(self, file):
        self.file = file
        with open(file, encoding="utf-8") as stream:
            self.text = stream.read()
        self.statements = statements_by_line(self.text)

    def __enter__(self):
        sys.settrace(self.on_call)
        return self

    def __exit__(self, *_):
        sys.settrace(None)

    def on_call(self, frame, *_):
        return self.on_event if os.path.basename(frame.f_code.co_filename) == self.file else None


class LineCounter(Tracing):
    """How often each statement of a script begins, and which hands are classified."""

    def __init__(self, file):
        super().__init__(file)
        self.runs, self.hands, self._last = Counter(), [], {}
        self.values = defaultdict(set)  # By line: such as "i was 3", for the first few runs.

    def on_call(self, frame, *_):
        if frame.f_code.co_name == "classify" and "self" in frame.f_locals:
            self.hands.append(frame.f_locals["self"])
        return super().on_call(frame)

    def on_event(self, frame, event, _):
        if event == "return":
            self._last.pop(frame, None)
        elif event == "line" and not frame.f_code.co_name.endswith(("comp>", "expr>")):
            statement = self.statements.get(frame.f_lineno, [None])[0]
            if statement and self._last.get(frame) is not statement:
                self.runs[statement.lineno] += 1
                if self.runs[statement.lineno] <= MOST_RUNS_NOTED:
                    for code, value in variables_read(statement, frame):
                        when = "the first time, " * (self.runs[statement.lineno] == 1)
                        with contextlib.suppress(RuntimeError):  # A card that lacks its suit.
                            fact = f"{code} was {text_of(value)}"
                            self.values[statement.lineno] |= {fact, when + fact}
            self._last[frame] = statement
        return self.on_event


class Provenance(Tracing):
    """Which lines put each number, or each card that is none of the 52, into a variable."""

    def __init__(self, file):
        super().__init__(file)
        self.makers = defaultdict(set)  # For each number, the lines that made it.
        self.reads = defaultdict(set)  # For each line, the numbers in the variables that it uses.
        self.leaves = defaultdict(set)  # For each line, the new values of what it changed.
        self._texts, self._lines, self._objects = {}, {}, {}
        self._line = None

    def on_event(self, frame, event, value):
        is_a_new_card = frame.f_code.co_name == "__init__" and self.file == "card.py"
        if frame.f_code.co_name.startswith("<") or is_a_new_card:
            return None
        variables = {(frame, name): value for name, value in frame.f_locals.items()}
        stored = getattr(frame.f_locals.get("self"), "__dict__", {})
        variables |= {("self", name): value for name, value in stored.items()}
        for one in variables.values():
            inside = [one, *one] if isinstance(one, list) else [one]
            self._objects |= {id(item): item for item in inside if not isinstance(item, int)}
        # A variable is set by this frame's line. An object is changed by the line that ran last.
        own_line = self._lines.get(frame, frame.f_back.f_lineno)
        for key, one in variables.items():
            self._note(key, one, own_line, is_an_object=False)
        for key, one in self._objects.items():
            self._note(key, one, self._line if key in self._texts else None, is_an_object=True)
        if event == "line" and (statements := self.statements.get(frame.f_lineno)):
            self._line = self._lines[frame] = statements[-1].lineno
            for _, one in variables_read(statements[-1], frame, with_indexes=False):
                self.reads[self._line].update(NUMBER_OR_ODD_CARD.findall(text_of(one)))
        elif event == "return":
            self._line = self._lines.get(frame.f_back)
            self.makers_of(text_of(value), "", self._lines.get(frame))
        return self.on_event

    def _note(self, key, value, line, is_an_object):
        old, text = self._texts.get(key, (None, "")), text_of(value)
        self._texts[key] = id(value), text
        is_new = text != old[1] and (is_an_object or id(value) != old[0])
        if is_new and line:
            self.leaves[line].add(text)
            self.makers_of(text, old[1], line)

    def makers_of(self, text, old_text, line):
        for token in {*NUMBER_OR_ODD_CARD.findall(text)} - {*NUMBER_OR_ODD_CARD.findall(old_text)}:
            if token not in self.reads[line] or token not in self.makers:
                self.makers[token].add(line)

    def to_json(self):
        tables = {"makers": self.makers, "reads": self.reads, "leaves": self.leaves}
        return {name: {key: list(one) for key, one in own.items()} for name, own in tables.items()}


class Watcher(Tracing):
    """Every true thing that could be said of the values on some lines."""

    def __init__(self, file, lines):
        super().__init__(file)
        self.wanted = {node for line in lines for node in self.statements.get(line, [])}
        self.facts = defaultdict(set)  # By line: pairs of an expression's code and its value.
        self.outcomes = set()  # Such as "x is 3" and "f() returns True".
        self.turns = defaultdict(list)  # What each loop's variable has been.
        self.order = []  # The lines, as they ran.
        self._running = {}

    def to_json(self):
        facts = {line: sorted(found) for line, found in self.facts.items()}
        found = {"facts": facts, "outcomes": sorted(self.outcomes), "turns": self.turns}
        return found | {"order": self.order}

    def on_event(self, frame, event, value):
        now = self.statements.get(frame.f_lineno, []) if event == "line" else []
        for node in self._running.get(frame, []):
            if node not in now and node in self.wanted:
                self._after(node, frame, now)
        if event == "line":
            self.order.append(frame.f_lineno)
            for node in self.wanted.intersection(now):
                self._before(node, frame)
        elif event == "return":
            self.outcomes.add(f"{frame.f_code.co_name}() returns {text_of(value)}")
            for node in self._running.get(frame, []):
                self.facts[node.lineno].add((self._code(node), text_of(value)))
        self._running[frame] = now
        return self.on_event

    def _code(self, node):
        return ast.get_source_segment(self.text, node)

    def _value(self, node, frame):
        names = dict(frame.f_globals)
        try:
            names |= copy.deepcopy(dict(frame.f_locals))
        except TypeError:  # A generator cannot be copied.
            names |= frame.f_locals
        return eval(f"({ast.unparse(node)})", names)

    def _before(self, statement, frame):
        if isinstance(statement, ast.Match):
            self._note_cases(statement, frame)
        fields = (getattr(statement, name, None) for name in ("test", "value", "subject"))
        own = next(filter(None, fields), None)
        if not own:
            return
        self._note_values(own, frame)
        with contextlib.suppress(Exception):
            value = self._value(own, frame)
            self.facts[statement.lineno].add((self._code(statement), text_of(value)))
            if not value and hasattr(statement, "body"):
                self.outcomes.add(f"line {statement.body[0].lineno} is skipped")
                self.outcomes.add("its branch is skipped")

    def _note_cases(self, statement, frame):
        """Run a copy of a `match` whose cases do nothing but say which of them is taken."""
        names, lines = (
            {**frame.f_globals, **frame.f_locals},
            [f"match {self._code(statement.subject)}:"],
        )
        for case in statement.cases:
            guard = f" if {ast.unparse(case.guard)}" if case.guard else ""
            lines.append(
                f" case {ast.unparse(case.pattern)}{guard}: __taken__ = {case.pattern.lineno}"
            )
            if case.guard:
                self._note_values(case.guard, frame)
        exec("\n".join(lines), names)
        for case in statement.cases:
            if case.pattern.lineno == names.get("__taken__"):
                self.outcomes.add(f"the case at line {case.pattern.lineno} is taken")
            else:
                self.outcomes.add(f"line {case.body[0].lineno} is skipped")

    def _note_values(self, expression, frame, variables=()):
        for node in ast.walk(expression):
            with contextlib.suppress(Exception):
                value = self._value(node, frame)
                self.facts[node.lineno].add((self._code(node), text_of(value)))
                note = "" if isinstance(value, bool) else f" (counts as {bool(value)})"
                value = text_of(value) + note
                used = sorted({getattr(n, "id", "") for n in ast.walk(node)} & {*variables})
                if used:
                    values = (f"{name} is {text_of(frame.f_locals[name])}" for name in used)
                    value += f" when {' and '.join(values)}"
                words = [value, f"{self._code(node)} is {value}"]
                words += [f"{form} is {value}" for form in self._forms(node, frame)]
                self.facts[node.lineno] |= {(self._code(node), one) for one in words}
            if isinstance(node, ast.GeneratorExp):
                with contextlib.suppress(Exception):
                    for turn in self._turns_of(node, frame):
                        self._note_values(node.elt, turn, [*variables, *turn.own])

    def _turns_of(self, generator, frame):
        """Yield something like the frame, for each value of a generator's variables."""
        targets = [node for loop in generator.generators for node in ast.walk(loop.target)]
        names = [node.id for node in targets if isinstance(node, ast.Name)]
        table = ast.Dict([*map(ast.Constant, names)], [*map(ast.Name, names)])
        for own in self._value(ast.GeneratorExp(table, generator.generators), frame):
            names = {**frame.f_locals, **own}
            yield SimpleNamespace(f_globals=frame.f_globals, f_locals=names, own=own)

    def _forms(self, node, frame):
        """Yield an expression with values in place of its operands."""
        match node:
            case ast.Compare(left, signs, others):
                form = text_of(self._value(left, frame))
                for sign, other in zip(signs, others, strict=True):
                    form += f" {SIGNS[type(sign).__name__]} {text_of(self._value(other, frame))}"
                    yield form
            case ast.UnaryOp(ast.Not(), operand):
                yield f"not {text_of(self._value(operand, frame))}"
                yield from (f"not ({form})" for form in self._forms(operand, frame))
            case ast.Call(ast.Name(name), [argument]):
                value = self._value(argument, frame)
                is_lazy = isinstance(argument, ast.GeneratorExp)
                yield f"{name}({text_of(list(value) if is_lazy else value)})"

    def _after(self, node, frame, now):
        match node:
            case ast.For(target) if node.body[0] in now:
                self.turns[node.lineno].append(text_of(self._value(target, frame)))
                return
            case ast.Assign([target, *_]) | ast.AugAssign(target) | ast.AnnAssign(target):
                pass
            case ast.Expr(ast.Call(ast.Attribute(target))):
                pass
            case _:
                return
        while isinstance(target, ast.Subscript):
            target = target.value
        with contextlib.suppress(Exception):
            value = self._value(target, frame)
            value = list(value) if isinstance(target, ast.Tuple) else value
            self.facts[node.lineno].add((self._code(node), text_of(value)))
            self.outcomes.add(f"{self._code(target)} is {text_of(value)}")
