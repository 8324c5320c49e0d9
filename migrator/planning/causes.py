"""Every reason for which a test stays in a graph. The codes are stable; the wording is not."""

import ast
from enum import Enum, StrEnum

from msgspec import Struct
from msgspec.structs import replace


class RefusalKind(StrEnum):
    UNWRITABLE = "unwritable"  # No conversion is known for it.
    UNPROVED = "unproved"  # One can be written, and only a run can show that it is right.


_W, _P = RefusalKind.UNWRITABLE, RefusalKind.UNPROVED
_EVIDENCE = "Let `--eager --verify` try it."


class Cause(Enum):
    """Each has a kind, what the code does, and what a person can do about it."""

    # What the user asked for, and what `--verify` found.
    PINNED_ALREADY = _W, "is pinned to graph mode already", "Convert it with `--eager`."
    NOT_EQUIVALENT = (
        _P,
        "was converted on trial, and the run spoke against it",
        "Fix what its reason names, and delete its entry in `.migrator.json`.",
    )
    NOT_TRIED = _P, "has a conversion that no run has judged", "Have the original run and pass."
    STALE_EVIDENCE = (
        _P,
        "was converted on evidence, and its conversion or code that it reaches has changed since",
        "Run `--eager --verify` again.",
    )
    RULE_OFF = _W, "needs a rule that is switched off", "Drop `--only` and `--skip`."
    SKIP_COMMENT = _W, "has code under a skip comment", "Remove `# migrator: skip`."
    TOO_MANY_RUNS = _W, "has too many runs to follow", "Split the test."

    # The code around a test.
    UNKNOWN_DECORATOR = _P, "has a decorator that may choose the mode", _EVIDENCE
    SHARED_TEST = _P, "is also run by other tests, which may need a graph", _EVIDENCE
    SHARED_CODE = (
        _W,
        "is shared with code that stays in a graph",
        "Free its other users first, or give them a copy of their own.",
    )
    SET_UP = _P, "may build or reset a graph in `setUp` or `tearDown`", "Build in the tests."
    FIXTURE = _P, "may build a graph in a hook of its class", _EVIDENCE
    PYTEST_FIXTURE = _P, "may use a graph in a fixture or hook of pytest", _EVIDENCE
    MIXED_FIXTURE = (
        _W,
        "has a fixture or hook that also configures, seeds or uses the session that it opens",
        "Give the session a fixture of its own.",
    )
    CHECKING_FIXTURE = _W, "has a fixture that asserts on what it builds", "Assert in a test."
    PINNED_CLASS = (
        _W,
        "has its whole class pinned, for the sake of another test",
        "Move that test to a class of its own.",
    )
    SWITCHED = (
        _W,
        "is in a process that is switched to graph mode as a whole",
        "Move the switch to the programs that need it, or the test to a file of its own.",
    )
    UNSEEN_BASE = _P, "has a base class that is not in the tree", "Migrate both in one tree."
    GENERATED_TESTS = _W, "has tests that are made on import", "Use `parameterized` instead."
    IMPORT_TIME_TENSOR = _W, "uses a tensor that is built on import", "Build it in the test."

    # What the test, or code that it calls, uses.
    SESSION = (
        _W,
        "needs a session for more than plain runs",
        "Return tensors, and evaluate them in the test.",
    )
    PLACEHOLDER = _W, "makes a placeholder", "Pass the value as an argument instead."
    INITIALIZER = _W, "uses an initializer op", "Drop it: eager state is born ready."
    ITERATOR = _W, "uses a graph iterator", "Iterate over the dataset."
    GRADIENT = _P, "takes symbolic gradients", _EVIDENCE
    GRADIENT_CHECKER = _W, "uses the old gradient checker", "Use `tf.test.compute_gradient`."
    TRAINING_OP = _W, "builds a training op", "Take a step with a tape and `apply_gradients`."
    OPTIMIZER = _P, "uses an optimizer", _EVIDENCE
    ASKS_FOR_MODE = _P, "takes another path under eager execution", _EVIDENCE
    EXPLICIT_GRAPH = _W, "works with a `Graph`", "Drop the graph, or trace a `tf.function`."
    QUEUE = (
        _W,
        "uses queues, accumulators or readers",
        "Read with `tf.data`, and keep state in variables.",
    )
    COLLECTION = _W, "uses the graph's collections", "Keep the objects in lists of your own."
    VARIABLE_SCOPE = _P, "makes or shares variables by name", "Hold them in a `tf.Module`."
    VARIABLE = _P, "makes or assigns variables", _EVIDENCE
    SAVER = _P, "saves or restores a graph's variables", "Use `tf.train.Checkpoint`."
    SUMMARY = _P, "builds summary ops", "Write them with `tf.summary.create_file_writer`."
    METRIC = _W, "builds a streaming metric", "Use a Keras metric, unless it is the subject."
    GRAPH_FUNCTION = _P, "defines a function with `Defun`", "Use `tf.function`."
    TABLE = _P, "makes a lookup table", _EVIDENCE
    TENSOR_INTERNALS = _P, "reads what only a graph's tensors have", "Assert on values instead."
    PY_FUNC = _P, "calls Python from the graph", _EVIDENCE
    GRAPH_OP = _P, "uses an op that depends on when it is run", _EVIDENCE
    UNKNOWN_CODE = _P, "uses code whose effects are not known", _EVIDENCE
    DEVICE = _P, "deals with devices", _EVIDENCE
    SEED = _P, "sets the graph's seed", _EVIDENCE
    RANDOM = _P, "draws random numbers", _EVIDENCE
    CONTROL_FLOW = _P, "branches or loops in the graph", _EVIDENCE
    ASSERTION_OP = _P, "builds assertion ops", _EVIDENCE
    STATIC_SHAPE = _P, "looks at a static shape, which eagerly is always known", _EVIDENCE
    COMPARES_TENSORS = (
        _P,
        "compares or hashes tensors, which was by identity",
        "Use `is` or `.ref()`.",
    )
    NOT_PLAIN = _P, "has a form that is not on the list of plainly safe ones", _EVIDENCE
    PROJECT_CODE = _P, "calls code that may behave otherwise outside a graph", _EVIDENCE
    EXPECTED_ERROR = _P, "expects an error, which an eager op raises as it is built", _EVIDENCE
    UNRUN_OP = _P, "builds an op that may never be run", "Remove the op, or run it."

    # What a conversion would no longer check.
    UNTRACEABLE = (
        _W,
        "has to be built as a graph to be checked, and no one function can hold it",
        "Build and check it in a `tf.function(autograph=False)`.",
    )
    REPLACED_SUBJECT = (
        _W,
        "has nothing else to check but a call that a conversion would replace",
        "Keep it in a graph, or delete it with the last use of that call.",
    )
    SHARED_SEED = (
        _W,
        "has random ops whose streams would join or restart",
        "Use stateless random ops, or a `tf.random.Generator`.",
    )
    CONTROL_DEPENDENCY = (
        _W,
        "checks control dependencies, which a `tf.function` would supply if they were lost",
        "Keep it in a graph for as long as the library is used in one.",
    )

    # Sessions and feeds.
    ONE_LINE_BLOCK = _W, "has its body on the line of its header", "Move the body down."
    LEFT_UNUSED = _W, "makes something that nothing would use any more", "Use it, or remove it."
    EMPTIED_BLOCK = _W, "is in a block that would be left empty", "Remove the block."
    SESSION_OPTIONS = _W, "configures its session", "Use `tf.config` instead."
    FEED = (
        _W,
        "has a feed that is not simply a value for each placeholder that the run needs",
        "Build the ops in a function, and pass the values as its arguments.",
    )
    NO_NUMPY = _W, "fetches something that has no plain `.numpy()`", "Fetch its dense parts."

    # State, and the order of things.
    STATE_OPTIONS = _W, "passes options that only TensorFlow 1 has", "Drop the options."
    RUN_ORDER = _P, "has stateful ops that cannot be moved to their runs", _EVIDENCE
    IMMOVABLE = _W, "cannot be moved to its run", "Build it in a function that each run calls."
    ASSERTED_DRAWS = (
        _W,
        "has its draws asserted, and an eager op draws others",
        "Give the op a seed.",
    )
    SHADOWED_BUILTIN = _W, "has a variable that hides a builtin which is needed", "Rename it."

    def __init__(self, kind: RefusalKind, what: str, advice: str) -> None:
        self.kind, self.what, self.advice = kind, what, advice

    @property
    def code(self) -> str:
        return self.name.lower().replace("_", "-")


class Obstacle(Struct, frozen=True):
    """A cause at a place. An empty `path` is the file that is being migrated."""

    cause: Cause
    line: int
    path: str = ""
    construct: str = ""
    function: str = ""
    is_doubt: bool = False  # It is on a path that a run may show not to be taken.
    held_as: tuple[str, str] | None = None  # The name and digest of what `--verify` held back.

    @property
    def kind(self) -> RefusalKind:
        return RefusalKind.UNPROVED if self.is_doubt else self.cause.kind

    @classmethod
    def at(cls, cause: Cause, node: ast.AST, construct: str = "") -> "Obstacle":
        return cls(cause, node.lineno, "", construct)  # type: ignore[attr-defined]

    def within(self, function: str) -> "Obstacle":
        return self if self.function else replace(self, function=function)

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.path else f"line {self.line}"
        return f"{place} {self.cause.what}" + (f": `{self.construct}`" if self.construct else "")


class Refusal(Exception):
    """A conversion cannot be written."""

    def __init__(self, cause: Cause, node: ast.AST, construct: str = "") -> None:
        super().__init__(cause.code)
        self.node = node
        self.obstacle = Obstacle.at(cause, node, construct)

    @classmethod
    def of(cls, obstacle: Obstacle) -> "Refusal":
        refusal = cls(obstacle.cause, ast.Pass(lineno=obstacle.line))
        refusal.obstacle = obstacle
        return refusal
