"""The table of named mistakes. patterns.py explains the forms, and a test tries every example."""

import re
from itertools import takewhile

from pokerlab.checker.mistakes import finders
from pokerlab.checker.mistakes.names import BUILTINS
from pokerlab.checker.mistakes.patterns import Match, Mistake
from pokerlab.checker.reading import lexer

_TYPE_WORDS = ("var", "let", "const", "final", "boolean", "String", "double", "List", "array")


def _is_undefined(match: Match, word: str) -> bool:
    return word not in match.context.names.visible(match.context.module)


def _words_of_the_function(match: Match) -> set[str]:
    """Return the first word of each statement between the last `def` and this one."""
    keywords = (other.keyword for other in [match.statement, *reversed(match.above)])
    return set(takewhile(lambda word: word != "def", keywords))


def _is_in_a_test_case(match: Match) -> bool:
    classes = [other for other in match.above if other.keyword == "class"]
    return bool(classes) and any(token.text == "TestCase" for token in classes[-1].tokens)


def _is_only_a_field(match: Match) -> bool:
    return match["NAME"] in match.context.names.fields - match.context.names.functions


# This is a syntax error in some places and not in others, so it is in two of the lists.
_THOUSANDS = Mistake(
    "write a number without a comma",
    ("range(2,000)", "range(2000)"),
    {"2 , 000": "2000", "10 , 000": "10000"},
)

# These are tried, one after another, on a statement that has a syntax error.
SYNTAX_ERRORS = [
    _THOUSANDS,
    Mistake(
        "this line has curly quotes or other pasted characters; retype them in your editor",
        ("suit = “C”", 'suit = "C"'),
        find=finders.pasted_characters,
    ),
    Mistake(
        "a docstring has three quotes at each end",
        ('"""One card.""', '"""One card."""'),
        find=finders.docstring_quotes,
    ),
    Mistake(
        "write `and` and `or`, not `&&` and `||`",
        ("x = a&&b || c", "x = a and b or c"),
        {"& &": "and", "| |": "or"},
        specific_advice="Python has no `OLD`: write `NEW`",
    ),
    Mistake(
        "Python's operators are `==`, `!=`, `<=`, `>=` and `+=`, with no space inside",
        ("x = a === b or a <> c", "x = a == b or a != c"),
        {"== =": "==", "!= =": "!=", "= =": "==", "< >": "!=", "= <": "<=", "= >": ">="}
        | {"< =": "<=", "> =": ">=", "! =": "!=", "+ =": "+=", "- =": "-="},
        specific_advice="`OLD` should be `NEW`",
    ),
    Mistake(
        "write `!=`, not `=!`",
        ("if a =! b: pass", "if a != b: pass"),
        {"= !": "!="},
        when=lambda match: match.statement.keyword in ("if", "elif", "while", "return", "assert"),
    ),
    Mistake("write `not` instead of `!`", ("x = !a", "x = not a"), {"!": "not"}),
    Mistake(
        "one `=` stores a value; to compare, use `==`",
        ("if a = b: x = 1", "if a == b: x = 1"),
        find=finders.equals_in_a_condition,
    ),
    Mistake(
        "`elif` takes a condition, and `else` takes none",
        ("if a: pass\nelse if b: pass", "if a: pass\nelif b: pass"),
        {"START else if": "elif", "START elif :": "else:"},
        find=finders.else_with_a_condition,
    ),
    Mistake(
        "Python has no `++` or `--`",
        ("counts[n]++", "counts[n] += 1"),
        {"+ + END": " += 1", "- - END": " -= 1", "+ + ; END": " += 1"},
    ),
    Mistake(
        "Python starts a block with `:` and indents it; it uses no `then` and no braces",
        ("if a then:\n    pass", "if a :\n    pass"),
        {"then :": ":", "then END": ":", ") { END": "):", "else { END": "else:", "START } END": ""},
    ),
    Mistake("Python has no `new`", ("deck = new Deck()", "deck = Deck()"), {"new NAME": "NAME"}),
    Mistake(
        "leave out the type: in Python, you make a variable by giving it a value",
        ("int count = 0", "count = 0"),
        {"START NAME1 NAME2 =": "NAME2 ="},
        when=lambda match: (
            match["NAME1"] in (*_TYPE_WORDS, *BUILTINS, *match.context.names.classes)
        ),
    ),
    Mistake(
        "the parent class goes in parentheses",
        ("class Hand extends Deck:\n    pass", "class Hand(Deck):\n    pass"),
        {
            "class NAME extends VALUE": "class NAME(VALUE)",
            "class NAME : VALUE :": "class NAME(VALUE):",
        },
    ),
    Mistake(
        "in an import, `from` comes first",
        ("import Card from card", "from card import Card"),
        {"START import ANY from NAME END": "from NAME import ANY"},
    ),
    Mistake(
        "`print` needs parentheses",
        ('print "Flush:", n', 'print("Flush:", n)'),
        {"START print ANY END": "print(ANY)"},
        when=lambda match: match["ANY"][0] not in "([{9",  # 9 is `(` without shift.
    ),
    Mistake(
        "a comment starts with `#`",
        ("x = 1 // the first one", "x = 1 # the first one"),
        {"//": "#"},
        when=lambda match: lexer.depth(match.statement.tokens) == 0,  # Or it may be a division.
    ),
    Mistake(
        "a function starts with `def`",
        ("sort(self):\n    pass", "def sort(self):\n    pass"),
        {"START NAME ( self": "def NAME(self", "START function NAME (": "def NAME("},
        when=lambda match: match.statement.opens and not match["NAME"].startswith("def"),
    ),
]

# These are looked for anywhere. A match counts only if fixing it makes the program work better.
ANYWHERE = [
    Mistake(
        "a class starts with `class`, not `def`",
        (
            "def Hand(Deck):\n    def __init__(self): pass",
            "class Hand(Deck):\n    def __init__(self): pass",
        ),
        {"START def NAME": "class NAME"},
        when=lambda match: (
            match["NAME"][0].isupper()
            and not match.statement.indent
            and "self" in match.context.source.words
            and "class" not in match.context.source.words
        ),
    ),
    Mistake(
        "Python uses `self`, `None` and `len`",
        ("this.n = length(a) or null", "self.n = len(a) or None"),
        {"this . NAME": "self.NAME", "null": "None", "length ( ANY )": "len(ANY)"},
        when=lambda match: all(_is_undefined(match, word) for word in ("this", "null", "length")),
        specific_advice="Python does not know `OLD`: write `NEW`",
    ),
    Mistake(
        "write `len(cards)` for a length, and `==` to compare",
        ("x = cards.size() + cards.length", "x = len(cards) + len(cards)"),
        {
            "VALUE . size ( )": "len(VALUE)",
            "VALUE . length ( )": "len(VALUE)",
            "VALUE . len ( )": "len(VALUE)",
        }
        | {"VALUE . length": "len(VALUE)", "VALUE . equals ( ANY )": "VALUE == ANY"},
        when=lambda match: not {"size", "length", "equals"} & match.context.names.attributes,
        specific_advice="Python does not know `OLD`: write `NEW`",
    ),
    Mistake(
        "the words of a name are joined with `_`, not `-`",
        ("NO_PAIR = 1\nx = NO-PAIR", "NO_PAIR = 1\nx = NO_PAIR"),
        {"NAME1 - NAME2": "NAME1_NAME2"},
        when=lambda match: match.context.names.is_known(f"{match['NAME1']}_{match['NAME2']}"),
    ),
    Mistake(
        "a method's first parameter is `self`",
        ("class A:\n    def f( ): return self", "class A:\n    def f(self ): return self"),
        find=finders.no_self_parameter,
    ),
    Mistake(
        "this method uses a parameter that its `def` does not have",
        ("class A:\n    def __lt__(self): other", "class A:\n    def __lt__(self, other): other"),
        find=finders.no_second_parameter,
    ),
    Mistake(
        "this needs `self.` before it, or Python takes it for a local variable",
        (
            "class A:\n    def classify(self): hand_type = 1",
            "class A:\n    def classify(self): self.hand_type = 1",
        ),
        find=finders.no_self_before,
        specific_advice="`OLD` needs `self.` before it, or Python takes it for a local variable",
    ),
    Mistake(
        "leave `self` out of this call, because Python passes it automatically",
        ("super().__init__(self)", "super().__init__()"),
        {"VALUE . NAME ( self )": "VALUE.NAME()", "VALUE . NAME ( self , ANY )": "VALUE.NAME(ANY)"},
        when=lambda match: match["VALUE"] in ("self", "super()"),
    ),
    Mistake(
        "this name is not an attribute of the object, so remove the `self.`",
        ("FLUSH = 6\nx = self.FLUSH", "FLUSH = 6\nx = FLUSH"),
        {"self . NAME": "NAME"},
        when=lambda match: finders.is_module_level(match.context, match["NAME"]),
        specific_advice="`NEW` is not an attribute of the object, so remove the `self.`",
    ),
    Mistake(
        "a function is not called: add `()` after its name",
        ("cards.sort", "cards.sort()"),
        find=finders.not_called,
        specific_advice="`OLD` is not called: add `()` after it",
    ),
    Mistake(
        "this is an attribute, not a method, so remove the `()`",
        ("self.suit = 1\nx = card.suit( )", "self.suit = 1\nx = card.suit"),
        {". NAME ( )": ".NAME"},
        when=_is_only_a_field,
        specific_advice="`NEW` is an attribute, not a method, so remove the `()`",
    ),
    Mistake(
        "a list index goes in square brackets",
        ("self._cards = []\nx = self._cards(0)", "self._cards = []\nx = self._cards[0]"),
        {". _cards ( ANY )": "._cards[ANY]"},
    ),
    Mistake(
        "this method makes its change in place and returns None, so do not assign its result",
        ("cards = cards.sort()", "cards.sort()"),
        {
            "START VALUE1 = VALUE2 . NAME (": "VALUE2.NAME(",
            "START VALUE1 = random . NAME ( VALUE2 )": "random.NAME(VALUE2)",
        },
        when=lambda match: (
            match["VALUE1"] == match["VALUE2"]
            and match["NAME"] in ("sort", "shuffle", "append", "extend", "classify")
        ),
    ),
    Mistake(
        "`sort()` returns None; `sorted()` gives a sorted list",
        ("mine = cards.sort()", "mine = sorted(cards)"),
        {"= VALUE . sort ( ) END": "= sorted(VALUE)"},
    ),
    Mistake(
        "`append` puts the whole list in as one item; `extend` adds each card",
        ("self._cards.append(the_array)", "self._cards.extend(the_array)"),
        {". append ( the_array )": ".extend(the_array)"},
        when=lambda match: not {"for", "while"} & _words_of_the_function(match),
    ),
    Mistake(
        "a value is computed, but not returned",
        ("def deal(self): self._cards.pop()", "def deal(self): return self._cards.pop()"),
        find=finders.not_returned,
        specific_advice="`OLD` is computed, but not returned",
    ),
    Mistake(
        "`classify()` returns nothing: call it, and then read the hand's `hand_type`",
        ("x = hand.classify()", "x = [hand.classify() or hand.hand_type for hand in [hand]][0]"),
        find=finders.result_of_classify,
        is_literal=False,
    ),
    Mistake(
        "`==` only compares; to store a value, use one `=`",
        ("self.hand_type == FLUSH", "self.hand_type = FLUSH"),
        {"START VALUE == ANY END": "VALUE = ANY"},
        when=lambda match: not re.search("other|<|==", match["ANY"]) and match["VALUE"][-1] != ")",
    ),
    Mistake(
        "to add one, write `+= 1`",
        ("counts[n] =+ 1", "counts[n] += 1"),
        {"START VALUE = + 1 END": "VALUE += 1", "START VALUE + 1 END": "VALUE += 1"},
    ),
    Mistake(
        "a whole card is used where its rank or suit is needed",
        ("self.rank = self._cards[0] + 1", "self.rank = self._cards[0].rank + 1"),
        find=finders.card_for_its_rank,
        specific_advice="`OLD` is a whole card, but this line needs `OLDNEW`",
    ),
    Mistake(
        "`is` asks whether two things are one object; to compare cards, use `==`",
        ("x = cards[0] is cards[1]", "x = cards[0] == cards[1]"),
        {"] is VALUE": "] == VALUE"},
    ),
    Mistake(
        "a list never equals a range; convert the range with `list()`",
        ("x = ranks == range(2, 7)", "x = ranks == list(range(2, 7))"),
        {"== range ( ANY )": "== list(range(ANY))"},
    ),
    Mistake(
        "a loop over numbers needs `range`",
        ("for i in len(cards): pass", "for i in range(len(cards)): pass"),
        {"in NUMBER :": "in range(NUMBER):", "in len ( ANY ) :": "in range(len(ANY)):"}
        | {"in ( 2 , 15 ) :": "in range(2, 15):"},
    ),
    _THOUSANDS,
    Mistake(
        "this loop's counter never changes, so it never ends. Add one to it inside the loop",
        ("while i < 4: print(i)", "for i in range(i, 4): print(i)"),
        find=finders.unchanging_counter,
        is_literal=False,
    ),
    Mistake(
        'in a script that is being run, `__name__` is `"__main__"`',
        ('x = __name__ == "main"', 'x = __name__ == "__main__"'),
        {"__name__ == TEXT": '__name__ == "__main__"'},
        when=lambda match: match["TEXT"][1:-1] != "__main__",
    ),
    Mistake(
        "in quotes, a constant's name is just text; write it without quotes",
        ('assert kind == "FLUSH"', "assert kind == FLUSH"),
        find=finders.type_in_quotes,
    ),
    Mistake(
        "a second value in assertTrue or assert is only a message",
        ("self.assertTrue(got, FLUSH)", "self.assertEqual(got, FLUSH)"),
        find=finders.second_value_as_a_message,
        specific_advice="`OLD` checks only its first value, and takes the second for a message",
    ),
    Mistake(
        "a suit is text, so it goes in quotes",
        ("Card(9, C)", 'Card(9, "C")'),
        {", NAME )": ', "NAME")'},
        when=lambda match: (
            match["NAME"] in ("C", "D", "H", "S") and _is_undefined(match, match["NAME"])
        ),
    ),
    Mistake(
        "a test class must inherit from `unittest.TestCase`",
        (
            "class Cards:\n    self.assertTrue",
            "class Cards(unittest.TestCase):\n    self.assertTrue",
        ),
        {
            "class NAME :": "class NAME(unittest.TestCase):",
            "class NAME ( ) :": "class NAME(unittest.TestCase):",
        }
        | {"class NAME ( unittest ) :": "class NAME(unittest.TestCase):"},
        when=lambda match: "self . assert" in match.context.source.code,
    ),
    Mistake(
        "unittest needs its own `__init__`, so put what the tests share in `setUp`",
        (
            "class A(TestCase):\n    def __init__(self): pass",
            "class A(TestCase):\n    def setUp(self): pass",
        ),
        {"def __init__ ( self )": "def setUp(self)"},
        when=_is_in_a_test_case,
    ),
    Mistake(
        "`setUpClass` needs the line `@classmethod` above it",
        ("def setUpClass(cls): pass", "def setUp(cls): pass"),
        {"def setUpClass": "def setUp"},
        when=lambda match: "classmethod" not in match.context.source.words,
        is_literal=False,
    ),
    Mistake(
        "leave `.py` out of an import",
        ("from card.py import Card", "from card import Card"),
        {"from NAME . py": "from NAME", "import NAME . py": "import NAME"},
    ),
    Mistake(
        "this import is not needed, and it makes two files import each other",
        ("import test2a", ""),
        find=finders.circular_import,
    ),
]

# These are mistakes only in a statement that has crashed.
AT_A_CRASH = [
    Mistake(
        "use `append` to add one item to a list",
        ("cards.extend(card)", "cards.append(card)"),
        {". extend (": ".append(", ". add (": ".append(", ". push (": ".append("},
    ),
    Mistake(
        "to sort a list, call its `sort()` method",
        ("sort(cards)", "cards.sort()"),
        {"START sort ( VALUE ) END": "VALUE.sort()", ". sorted ( ) END": ".sort()"}
        | {"START self . sort ( ) END": "self._cards.sort()"},
    ),
    Mistake(
        "convert a number with `str()` before you add it to text",
        ('print("Flush: " + counts[6])', 'print("Flush: " + str(counts[6]))'),
        {"TEXT + VALUE )": "TEXT + str(VALUE))"},
        when=lambda match: not match["VALUE"].startswith("str("),
    ),
    Mistake(
        "separate the cards with spaces, not commas",
        ('type_of("2C, 3C, 4C, 5C, 6C")', 'type_of("2C 3C 4C 5C 6C")'),
        find=finders.commas_between_cards,
    ),
]
