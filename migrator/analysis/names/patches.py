"""What a file replaces for a while, as tests do with mocks."""

import ast
from collections.abc import Iterator

from migrator.analysis.names.module import Module, is_within

PATCH_BY_OWNER = {"setattr", "delattr", "object", "Set", "SmartSet", "spy"}
PATCH_BY_PATH = {"patch", "setattr", "delattr"}
_PATCHERS = {*PATCH_BY_OWNER, *PATCH_BY_PATH, "multiple"}


def patched_words(module: Module) -> Iterator[str]:
    """The last word of each target, or of its owner where the name is computed."""
    for call in (each for name in _PATCHERS for each in module.calls_by_name.get(name, [])):
        given = {word.arg: word.value for word in call.keywords}
        given |= dict(zip(("target", "attribute"), call.args, strict=False))
        owner, name = given.get("target"), given.get("attribute") or given.get("name")
        if owner is None:
            continue
        owner, name = module.value_of(owner), name and module.value_of(name)
        if _is_text(name) and not _is_text(owner):
            yield _last_word(module, name)
        else:
            yield _last_word(module, owner)
    for node in module.nodes(ast.Attribute):
        is_set = not isinstance(node.ctx, ast.Load)
        if is_set and is_within(module.resolve(node.value) or "", "tensorflow"):
            yield node.attr


def _is_text(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _last_word(module: Module, node: ast.expr | None) -> str:
    match node:
        case ast.Constant(str(path)) | ast.Call(args=[ast.Constant(str(path))]):
            return path.rstrip(".").rpartition(".")[2]
        case ast.BinOp(left, _, right):
            return _last_word(module, right if _is_text(right) else left)
        case ast.JoinedStr(parts):
            return _last_word(module, next(filter(_is_text, parts[::-1]), None))
        case ast.Name() | ast.Attribute():
            return (module.resolve(node) or getattr(node, "attr", "")).rpartition(".")[2]
    return ""
