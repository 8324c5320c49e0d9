"""Text and bytes, which Python 2 did not tell apart: files, pickles and codecs."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.analysis.names.references import is_builtin, operands_of
from migrator.codemod.python_2.file import Python2File, Step, helper
from migrator.source.edits import Edit, replace
from migrator.source.source import Span

_PICKLE = r"(?:six\.moves\.)?(?:cP|_?p)ickle"
_UNPICKLES = re.compile(rf"{_PICKLE}\.(?:loads?|Unpickler)")
_TAKES_BYTES = re.compile(
    rf"(?:{_PICKLE}|dill|marshal|joblib)\.(?:load|dump|Pickler|Unpickler)"
    r"|numpy\.(?:load|save|savez\w*|fromfile)|PIL\.Image\.open|gzip\.GzipFile|zipfile\.ZipFile"
)
_PARSES_BYTES = re.compile(
    rf"{_PICKLE}\.loads|struct\.unpack|numpy\.from(?:buffer|string)|.*\.ParseFromString"
)
_MAKES_BYTES = re.compile(
    rf"{_PICKLE}\.dumps|struct\.pack|.*\.(?:SerializeToString|tobytes|tostring|encode)"
)
_TAKES_TEXT = re.compile(r"csv\.\w+|json\.dump")
_TEXT_CODEC = re.compile(r"(?i)utf[-_]?\d+(?:-sig)?|ascii|latin[-_]?1|iso-?8859.*|gb\w+|cp\d+")
_LOST_CODEC = re.compile(r"(?i)hex|base64|zlib|rot_?13|string[-_]escape")
_HIGH_BYTE = re.compile(r"(?<!\\)\\x[89a-fA-F]")


def steps(file: Python2File) -> Iterator[Step]:
    module = file.module
    for call in file.calls("open", "file"):
        yield from _mode(file, call)
    for call in module.nodes(ast.Call):
        name = module.resolve(call.func) or ""
        is_bare = not file.is_for_both and len(operands_of(call)) == 1
        if _UNPICKLES.fullmatch(name) and is_bare:
            # What Python 2 pickled holds bytes as `str`, and NumPy takes them only this way.
            yield _with_more(file, call, 'encoding="latin1"')
        elif name.endswith("StringIO.StringIO") and bytes in _needs(module, call):
            yield file.finding(call, "bytes", "this StringIO holds bytes; write io.BytesIO")
    # Whoever wrote `unicode` with no fallback never ran the file's strings on Python 3.
    if not file.is_for_both or any(file.builtins("unicode", "unichr", "basestring")):
        yield from _codecs(file)
    if not file.is_for_both:
        yield from _bytes_in_literals(file)


def _with_more(file: Python2File, call: ast.Call, argument: str) -> Edit:
    """Adds an argument behind the last one, and the brackets around that."""
    text, end = file.source.text, file.source.span(call).end
    last = max(file.source.span(each).end for each in operands_of(call))
    rest = re.sub(r"#.*", "", text[last : end - 1]).rstrip()
    comma = "" if rest.endswith(",") else ","
    return Edit(Span(end - 1, end), [f"{comma} {argument})"])


def _mode(file: Python2File, call: ast.Call) -> Iterator[Step]:
    module, source = file.module, file.source
    given = [*call.args[1:2], *(word.value for word in call.keywords if word.arg == "mode")]
    mode = getattr(given[0], "value", None) if given else "r"
    if not isinstance(mode, str) or not call.args or isinstance(call.args[0], ast.Starred):
        return
    needs, has = _needs(module, call), bytes if "b" in mode else str
    if not needs - {has} or (file.is_for_both and has is bytes and "r" in mode):
        return
    if len(needs) > 1:
        message = "this file takes both text and bytes; open it as binary and encode the text"
        yield file.finding(call, "bytes", message)
    elif not given:
        yield _with_more(file, call, 'mode="rb"' if call.keywords else '"rb"')
    else:
        new = mode.replace("b", "") if has is bytes else re.sub("[Ut]", "", mode) + "b"
        yield replace(source, given[0], source.code(given[0]).replace(mode, new))
        if has is bytes:
            yield _with_more(file, call, 'newline=""')


def _needs(module: Module, call: ast.Call) -> set[type]:
    """Whether what is done with the file that `call` opens takes `str` or `bytes`."""
    uses: list[ast.expr] = [call]
    match module.parent(call):
        case ast.withitem(_, ast.Name() as target) | ast.Assign([ast.Name() as target]):
            loads = (use for use in module.names(target.id) if isinstance(use.ctx, ast.Load))
            uses = [use for use in loads if target in module.flow.reaching(use)]
    return {need for use in uses if (need := _need_of(module, use))}


def _need_of(module: Module, file: ast.expr) -> type | None:
    match user := module.parent(file):
        case ast.For() | ast.comprehension() | ast.Attribute(attr="readlines"):
            return str
        case ast.keyword("file"):
            return (
                str if getattr(module.parent(user), "func", file) in module.names("print") else None
            )
        case ast.Call(function):
            name = _callee(module, function)
            if _TAKES_BYTES.fullmatch(name) or name.endswith((".savefig", ".save")):
                return bytes
            return str if _TAKES_TEXT.fullmatch(name) or name == "enumerate" else None
        case ast.Attribute(attr="write") if (call := module.call_of(user)) and call.args:
            return _type_of(module, module.value_of(call.args[0]))
        case ast.Attribute(attr="read") if call := module.call_of(user):
            match module.parent(call):
                case ast.Call(function) if _PARSES_BYTES.fullmatch(_callee(module, function)):
                    return bytes
                case ast.Attribute(attr="split" | "splitlines" | "lower" | "replace"):
                    return str
    return None


def _callee(module: Module, function: ast.expr) -> str:
    return module.resolve(function) or ast.unparse(function)


def _type_of(module: Module, node: ast.expr) -> type | None:
    match node:
        case ast.Constant(str() | bytes() as value):
            return type(value)
        case ast.BinOp(left, ast.Mod() | ast.Add(), right):
            return _type_of(module, left) or _type_of(module, right)
        case ast.Call(ast.Attribute(ast.Constant(str()), "format" | "join")):
            return str
        case ast.Call(function) if is_builtin(module, function, "str", "repr"):
            return str
        case ast.Call(function) if _MAKES_BYTES.fullmatch(_callee(module, function)):
            return bytes
    return None


def _codecs(file: Python2File) -> Iterator[Step]:
    module, source = file.module, file.source
    for call, method in file.methods("decode", "encode"):
        codec = next((getattr(each, "value", None) for each in operands_of(call)), None)
        if not isinstance(codec, str) or module.resolve(method):
            continue
        if _LOST_CODEC.fullmatch(codec):
            message = f"strings of Python 3 have no codec {codec}; use the codecs module, on bytes"
            yield file.finding(method, "bytes", message)
        elif not _TEXT_CODEC.fullmatch(codec):
            continue
        elif method.attr == "decode":
            start, dot = (
                source.span(call).start,
                source.text.rindex(".", 0, source.span(method).end),
            )
            rest = Span(source.text.index("(", dot) + 1, source.span(call).end)
            yield replace(source, call, helper("decode"), "(", Span(start, dot), ", ", rest)
        elif _is_used_as_text(module, call):
            message = "encode gives bytes, which no longer mix with text; remove the call"
            yield file.finding(method, "bytes", message)
    for call, method in file.methods("translate"):
        if len(call.args) == 2 and isinstance(call.args[0], ast.Constant | ast.Call):
            message = "translate takes one table now; build it with str.maketrans"
            yield file.finding(method, "name", message)


def _is_used_as_text(module: Module, call: ast.Call) -> bool:
    user = module.parent(call)
    if isinstance(user, ast.Tuple | ast.ListComp | ast.GeneratorExp):
        user = module.parent(user)
    if isinstance(user, ast.Call) and is_builtin(module, user.func, "print"):
        return True
    return isinstance(user, ast.BinOp | ast.Call) and any(
        _type_of(module, each) is str
        for each in ([user.left, user.right] if isinstance(user, ast.BinOp) else [user])
    )


def _bytes_in_literals(file: Python2File) -> Iterator[Step]:
    for node in [] if "unicode_literals" in file.futures else file.module.nodes(ast.Constant):
        code = file.source.code(node)
        if isinstance(node.value, str) and code[0] in "'\"" and _HIGH_BYTE.search(code):
            message = "these escapes were bytes, and are characters now; write b'...' or the text"
            yield file.finding(node, "bytes", message)
