"""What one file shows of the Python that it was written for."""

import ast
import re
from collections.abc import Container, Iterator
from enum import Enum, auto
from itertools import chain

from migrator.analysis.names.module import Module
from migrator.analysis.skips import skipped_lines
from migrator.analysis.versions.evidence import Clue
from migrator.knowledge.python_2 import DICT_METHODS, MODULES, MOVED

_ASKS_FOR_PYTHON = re.compile(
    r"(?i)(?<![a-z])(?<!_tf1_)py(?:thon)?_?[23]|sys\.(?:hex)?version|version_info"
)
_BRIDGES = re.compile(r"(?m)^[ \t]*(?:from|import) (?:six|future|past|builtins)\b")
_FOR_3 = re.compile(r"#!.*python3")
_FOR_2 = re.compile(r"#!.*python2")
# Code that runs on Python 3 often keeps one of these in a branch that never runs.
_SELDOM_RUN = ("basestring", "raw_input", "unichr", "unicode")
_COMMON_WORDS = ("commands", "thread")  # Any package may have a module of that name.
_NEW_NODES = (
    *(ast.AnnAssign, ast.AsyncFunctionDef, ast.Await, ast.JoinedStr, ast.Match),
    *(ast.NamedExpr, ast.Nonlocal, ast.YieldFrom),
)
_NEW_AT_TIMES = (
    *(ast.Starred, ast.arguments, ast.arg, ast.FunctionDef),
    *(ast.Raise, ast.ClassDef, ast.Dict, ast.BinOp),
)


class Trait(Enum):
    """What speaks for a version of Python."""

    OLD_SYNTAX = auto()
    OLD_NAME = auto()
    OLD_HINT = auto()
    FUTURE = auto()  # It imports from `__future__`, as much code for Python 2 alone did.
    BOTH = auto()  # Its author knew of Python 3.
    NEW = auto()  # It runs on Python 3 alone.


Traits = dict[Trait, Clue]  # The first clue of each kind.


def futures_in(module: Module) -> set[str]:
    statements = (each for each in module.nodes(ast.ImportFrom) if each.module == "__future__")
    return {alias.name for statement in statements for alias in statement.names}


def is_written_for_both(module: Module) -> bool:
    has_futures = futures_in(module) >= {"division", "print_function"}
    return has_futures or module.source.mentions(_BRIDGES)


def vote_in(traits: Traits) -> Trait | None:
    """The one that counts towards the Python of its project."""
    order = (Trait.NEW, Trait.OLD_SYNTAX, Trait.OLD_NAME, Trait.BOTH, Trait.FUTURE)
    return next(filter(traits.__contains__, order), None)


def traits_of(module: Module, own_names: Container[str], *, is_translated: bool) -> Traits:
    """`own_names` are modules and methods that the project has, whatever the Python."""
    text, traits = module.source.text, Traits()
    if is_translated:
        traits[Trait.OLD_SYNTAX] = Clue("", 1)
    has_print = is_translated or "print_function" in futures_in(module)
    if _FOR_3.match(text) or _has_new_syntax(module, has_print):
        traits[Trait.NEW] = Clue("", 1)
    asks = bool(_ASKS_FOR_PYTHON.search(text.partition("\n")[2] if text[:2] == "#!" else text))
    if asks or _BRIDGES.search(text) or (not has_print and "print" in module.calls_by_name):
        traits[Trait.BOTH] = Clue("", 1)
    if futures_in(module):
        traits[Trait.FUTURE] = Clue("", 1)
    skipped = skipped_lines(module)
    for trait, node, what in sorted(_old(module, own_names), key=lambda each: each[1].lineno):
        is_excused = asks and trait is Trait.OLD_HINT
        if not (is_excused or node.lineno in skipped or has_fallback(module, node)):
            traits.setdefault(trait, Clue(what, node.lineno))
    if _FOR_2.match(text) and not is_written_for_both(module):
        traits.setdefault(Trait.OLD_NAME, Clue("python2", 1))
    return traits


def is_unbound(module: Module, name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Load) and not module.scope_of(name).owner(name.id)


def has_fallback(module: Module, node: ast.AST) -> bool:
    """Whether `node` is only reached after asking for the version, or something stands by."""
    code = module.source.code
    for ancestor in module.ancestors(node):
        if isinstance(ancestor, ast.Try):
            caught = " ".join(code(each.type) for each in ancestor.handlers if each.type)
            others = (inner for each in ancestor.handlers for inner in each.body)
            if isinstance(node, ast.alias):
                if any(isinstance(each, ast.Import | ast.ImportFrom) for each in others):
                    return True
            elif ("NameError" if isinstance(node, ast.Name) else "AttributeError") in caught:
                return True
        elif isinstance(ancestor, ast.If | ast.IfExp | ast.BoolOp):
            test = ancestor.values[0] if isinstance(ancestor, ast.BoolOp) else ancestor.test
            asked = f"{code(test)} {code(module.value_of(test))}"
            is_named = isinstance(node, ast.Attribute) and node.attr in asked
            if _ASKS_FOR_PYTHON.search(asked) or (is_named and "hasattr(" in asked):
                return True
    return False


def _old(
    module: Module, own_names: Container[str]
) -> Iterator[tuple[Trait, ast.expr | ast.alias, str]]:
    # A star import may bring any name, as that of a module for both versions does.
    certain = Trait.OLD_HINT if "*" in module.index.top.bindings else Trait.OLD_NAME
    for word in ("xrange", *_SELDOM_RUN):
        trait = certain if word == "xrange" else Trait.OLD_HINT
        yield from ((trait, name, word) for name in module.names(word) if is_unbound(module, name))
    for name in module.names("print"):
        match module.parent(module.call_of(name) or name):
            case ast.BinOp(op=ast.RShift() | ast.Mod() | ast.Add()) | ast.Attribute(attr="format"):
                yield Trait.OLD_NAME, name, "print"
    for call, method in module.method_calls(*DICT_METHODS, "has_key"):
        takes = int(method.attr == "has_key")
        if len(call.args) == takes and method.attr not in own_names and not module.resolve(method):
            yield Trait.OLD_NAME, method, f".{method.attr}()"
    for alias in module.nodes(ast.alias):
        dotted = module.imported(alias)
        top = dotted.partition(".")[0]
        if dotted in MOVED or (
            top in MODULES and top not in _COMMON_WORDS and top not in own_names
        ):
            yield Trait.OLD_NAME, alias, dotted
    for reference in module.references:
        if reference.dotted in MOVED and len(reference.chain) > 1:
            yield Trait.OLD_HINT, reference.node, reference.dotted


def _has_new_syntax(module: Module, has_print: bool) -> bool:
    calls = (call for name in ("print", "super") for call in module.calls_by_name.get(name, ()))
    others = (node for kind in _NEW_AT_TIMES for node in module.index.by_type.get(kind, ()))
    return any(map(module.nodes, _NEW_NODES)) or any(
        _is_new(module, node, has_print) for node in chain(calls, others)
    )


def _is_new(module: Module, node: ast.AST, has_print: bool) -> bool:
    match node:
        case ast.Call(ast.Name("print"), _, [_, *_]):
            return not has_print
        case ast.Call(ast.Name("super") as name, []):
            return is_unbound(module, name)
        case ast.Starred():
            return not isinstance(module.parent(node), ast.Call)
        case ast.arguments():
            return bool(node.kwonlyargs or node.posonlyargs)
        case ast.arg(annotation=part) | ast.FunctionDef(returns=part) | ast.Raise(cause=part):
            return part is not None
        case ast.ClassDef():
            return bool(node.keywords)
        case ast.Dict():
            return None in node.keys
        case ast.BinOp(op=ast.MatMult()):
            return True
    return False
