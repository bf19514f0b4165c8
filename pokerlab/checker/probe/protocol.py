"""The messages between the checker and the probe. Each is sent as one line of JSON."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from .trees import Position

CLASSES = "classes"  # The task for card, deck, constants and pokerhand.
UNIT_TESTS = ("test2a", "test2b")
TESTS = (*UNIT_TESTS, "test3")  # Each is a task of its own.
TRACE = "trace"  # The task that runs a few wrong answers again, and records every value.
TEST_STEP = "test "  # The name of a step that runs one test is this, and then the test's id.
WHOLE_JOB = "the job"  # The name of the step that contains all the others.
HANDS = 10_000  # That test3.py should classify.
STEP_SECONDS = 2.0
SCRIPT_SECONDS = 6.0
WAIT_SECONDS = 4
MAX_ITERATIONS = 30_000  # Of one `while` loop. The assignment needs 10,000 at most.
MAX_HANDS = 10 * HANDS  # That one run of test3.py may classify.
MAX_IDLE_ITERATIONS = 1_000  # Of a loop such as `while i < 5`, while i stays the same.
MAX_DEPTH = 15_000  # Of calls, however far a program raises Python's limit.
FIRST_OUTCOME = ord("A")
# A statement with a syntax error is replaced by one that uses this name. Nothing defines it, so the
# new statement crashes if it is reached, and is then skipped like any other.
PLACEHOLDER = "__skipped__"


class Skip(NamedTuple):
    """A statement that fails, and how a scoring run gets past it."""

    line: int
    # The value given to its condition, its `return` or its variables. None leaves those unset.
    value: bool | None
    returns: bool  # Its function returns that value at once, so the whole call is skipped.
    always: bool  # It is not even tried, since it may never end.
    error: str  # Any other line that fails with exactly this error is skipped too.


class File(NamedTuple):
    name: str  # As the student named it.
    text: str
    code: str  # See Source for this and the rest.
    words: Sequence[str]
    skips: Sequence[Skip]
    hoisted: Sequence[int] = ()


class Place(NamedTuple):
    file: str
    line: int


Kind = Literal[
    "error",
    "assertion",
    "endless",  # A loop or a recursion went over its limit.
    "unsupported",  # The code uses a pytest feature that the probe lacks.
    "unusable card",  # A card can be made, but does not keep its rank and suit.
    "input",
    "exit",
    "process",
    "time",
    "waiting",
    "output",
    "memory",
    "files",  # The scratch folder passed its limit.
    "died",
]


class Problem(NamedTuple):
    kind: Kind
    text: str = ""  # For an error, its last line as Python prints it.
    stack: Sequence[Place] = ()  # The student's lines that were running, the innermost first.
    item: int | None = None  # If the step tries many hands, the index of the one that failed.
    values: Sequence[str] = ()  # Sentences that give the values on the failing line.
    suggestion: str = ""  # Python's own, such as "Did you mean: 'rank'?"
    caret: str = ""  # Python's marks under the innermost line, without its indentation.

    @property
    def name(self) -> str:
        """Such as IndexError, or else its kind."""
        return self.text.partition(":")[0] if self.kind == "error" else self.kind


class Job(NamedTuple):
    task: str
    files: Mapping[str, File]  # By the handout's name for the module, or a helper's own.
    modules_by_role: Mapping[
        str, str
    ]  # For card, deck, pokerhand and constants, the module that has it.
    packages: Sequence[str]  # Prefixes that the program puts on its own imports.
    starter: Mapping[str, str]  # The starter's card and deck, for a missing class.
    pairs: str  # Cards to compare, two letters each.
    trials: Mapping[str, str]  # For each case, hands to classify, five letters each.
    wrong_answers: Mapping[str, Sequence[bool | str]]  # For each case, those to try on the tests.
    schedule: str  # The type of each hand that test3 classifies, a digit each.
    seed: int  # Of the random numbers that test3 gets.
    stopped: Mapping[str, Problem]  # Steps that ended an earlier process, and are skipped.
    seconds: float = STEP_SECONDS  # For one trial hand.
    ace_low: bool = True  # If not, A-2-3-4-5 is whatever the student's classify says.
    as_written: bool = False  # No stub is used: the files run exactly as they are.
    records_lines: bool = False  # The job ends with LinesReached.
    # For TRACE: hands of five letters, or else two letters followed by "lt" or "eq".
    to_trace: Sequence[str] = ()
    memory: int = 0  # Bytes.
    dumps_traceback: bool = False  # If Python hangs or dies, faulthandler writes a traceback.


# The progress of a job.


class JobStep(NamedTuple):
    name: str
    seconds: float


class Stopped(NamedTuple):
    problem: Problem


class Failed(NamedTuple):
    """The machine or the probe is at fault, not the student."""

    reason: str


class Finished(NamedTuple):
    problem: Problem | None  # What cut it short.


# What the student's code did.


class Imported(NamedTuple):
    module: str
    problems: Sequence[Problem]


class LinesReached(NamedTuple):
    places: Sequence[Place]  # The first line of each statement that began to run.


class BadHint(NamedTuple):
    """A definition that works only if its type hints are not evaluated."""

    module: str
    problem: Problem


class OwnName(NamedTuple):
    module: str  # The deduction goes to this module's part.
    usual: str  # The handout's name, or what it asks for.
    own: str


class Pasted(NamedTuple):
    """The file has its own copy of one of the classes."""

    name: str


class Stubbed(NamedTuple):
    what: str  # Such as __lt__.


class ComparisonSeen(NamedTuple):
    defined: bool
    answers: str  # T or F, for each pair until a problem.
    problem: Problem | None
    odd: Mapping[str, str]  # By pair, each answer that is neither True nor False.


class CardSeen(NamedTuple):
    found: bool
    init: Problem | None
    ace_is_lowest: bool  # It is numbered 1, and < agrees.
    lt: ComparisonSeen
    eq: ComparisonSeen


class ConstantsSeen(NamedTuple):
    clash: Sequence[str]
    missing: Sequence[str]


class DeckSeen(NamedTuple):
    # For "class", and for each method that goes wrong, by its name: the crash, or what it did.
    faults: Mapping[str, Problem | str]


class Value(NamedTuple):
    """What hand_type held, or what classify returned."""

    how: Literal["constant", "quoted", "other"]
    name: str  # The type of hand that it means, or "".
    shown: str


# What __init__ does with the list of cards that it is given.
Copy = Literal["right", "same list", "changed", "shared", "whole deck", "elsewhere", "lost"]


class HandSeen(NamedTuple):
    found: bool
    inherits: bool = False
    init: Problem | None = None
    start: Value | None = None
    copy: Copy = "lost"
    name: str = "PokerHand"  # What the student calls the class,
    method: str = "classify"  # the method that classifies,
    attribute: str = "hand_type"  # and the attribute that it sets.
    holds: str = ""  # What a new hand has for its cards, in words.

    @property
    def is_useless(self) -> bool:
        """Say whether a hand lacks the five cards that it was given."""
        return self.copy in ("whole deck", "lost", "shared")


class Answer(NamedTuple):
    stored: Value
    returned: Value
    types_given: tuple[tuple[int, str], ...]  # Each line that stored or returned a type.


class Trial(NamedTuple):
    case: str
    outcomes: Sequence[Answer | Problem]
    answers: str  # For each hand, a character: FIRST_OUTCOME plus its outcome's index.
    slow: bool


class Subject(NamedTuple):
    """A hand, or a pair of cards, whose result a test checked."""

    case: str
    cards: str  # In the handout's notation.
    classified: bool = True
    is_answered_rightly: bool = True  # By the student's own code, in a run as written.


class Failure(NamedTuple):
    test: str
    problem: Problem
    subject: Subject | None


class SuiteSeen(NamedTuple):
    tests: Sequence[str]
    failures: Sequence[Failure]
    touched: Mapping[str, Sequence[str]]  # For each case, the tests that tried it.
    unguarded: Place | None  # A call of unittest.main() that runs on import.
    tried: Mapping[str, str]  # The case of each hand, or pair of cards, that the tests tried.


class Detected(NamedTuple):
    case: str  # Some test fails whenever this case is given a wrong answer.


class Printed(NamedTuple):
    line: int
    text: str
    values: Sequence[str]  # Of the variables on that line, such as "i was 8".


class ScriptSeen(NamedTuple):
    problems: Sequence[Problem]
    hands: Sequence[str]
    types: str  # The type that each hand was given, a digit each.
    output: str
    counts_in_a_dict: bool
    # The rest is recorded only in a run as written.
    # For each statement: its line and column, how often it ran, and its values the first time.
    statements_run: Sequence[tuple[int, int, int, Sequence[str]]] = ()
    printed: Sequence[Printed] = ()  # The calls of print() that named a type of hand.


class Evaluation(NamedTuple):
    """One run of a statement, or one evaluation of an expression."""

    place: Position
    value: str
    truth: bool | None
    inner: Sequence[Any]  # The Evaluations inside it, in order.
    identity: int = 0  # If the value is a card or a collection, a number for that very object.
    # For a statement, each such object that it changed: its number, and its new value.
    changed: Sequence[tuple[int, str]] = ()


class Traced(NamedTuple):
    subject: str  # From Job.to_trace.
    letters: str  # Its cards.
    calls: Sequence[Evaluation]  # Of __init__ and classify, or of the comparison.
    answer: str  # What hand_type then held, in words.


_TYPES = {name: t for name, t in vars().items() if isinstance(t, type) and issubclass(t, tuple)}


def encode(message: object) -> bytes:
    def plain(value: Any) -> Any:
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        items = [item if type(item) is str else plain(item) for item in value]
        return {"": [type(value).__name__, *items]} if hasattr(value, "_fields") else items

    return json.dumps(plain(message)).encode() + b"\n"


def decode(line: bytes) -> object:
    """Lists come back as tuples, so that a message is hashable."""

    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if type(value) is list else value

    def typed(table: dict[str, Any]) -> object:
        return _TYPES[table[""][0]](*map(frozen, table[""][1:])) if "" in table else table

    return json.loads(line, object_hook=typed)
