"""Spells out what slim's scopes of arguments and its normalizers stand for."""

import ast

from migrator.native.arguments import is_literal
from migrator.native.models.variables import reached_calls
from migrator.native.program import Program
from migrator.native.tree.names import last_word


def unwrap_mended(program: Program) -> None:
    """A Keras layer takes the place of what a default migration had to mend."""
    for call in program.nodes(ast.Call):
        if last_word(call.func) == "_tf1_mended" and program.is_reached(call):
            program.rewrite(call, "$function", function=call.args[0])


def spell_out_scopes(program: Program) -> None:
    """For the calls that stand inside one. The check shows whether there were others."""
    for scope in sorted(
        reached_calls(program, "slim.arg_scope"), key=lambda call: -program.note(call).time
    ):
        block, item = program.statement_of(scope), program.parent(scope)
        listed = getattr(scope.args[0], "elts", None) if scope.args else None
        is_plain = (
            isinstance(item, ast.withitem)
            and not item.optional_vars
            and all(w.arg for w in scope.keywords)
        )
        if not (isinstance(block, ast.With) and is_plain and listed):
            program.decline(
                scope,
                "a scope of arguments that is kept for later has no native form; give each "
                "layer its own",
            )
        names = set(map(program.name, listed))
        for call in (
            each for statement in block.body for each in program.nodes(ast.Call, statement)
        ):
            if program.name(call.func) in names:
                _add_keywords(program, call, scope.keywords)
            elif any(
                w.arg == "normalizer_fn" and program.name(w.value) in names for w in call.keywords
            ):
                program.of_normalizers.setdefault(call, {}).update(
                    {
                        w.arg or "": program.copy(w.value)
                        for w in scope.keywords
                        if w.arg not in program.of_normalizers[call]
                    }
                )
        block.items = [each for each in block.items if each is not item]
        if not block.items:
            program.unwrap(block)


def _add_keywords(program: Program, call: ast.Call, keywords: list[ast.keyword]) -> None:
    own = {word.arg for word in call.keywords}
    call.keywords += [program.copy(word) for word in keywords if word.arg not in own]
    program.adopt(call)


def normalizer_of(program: Program, call: ast.Call) -> dict[str, ast.expr] | None:
    """Takes it out of the call, and returns the arguments of its batch normalization."""
    words = {word.arg: word.value for word in call.keywords}
    call.keywords = [
        word for word in call.keywords if not (word.arg or "").startswith("normalizer_")
    ]
    function, given = words.get("normalizer_fn"), words.get("normalizer_params")
    if function is None or is_literal(function, None):
        return None
    keys = [getattr(each, "value", None) for each in getattr(given, "keys", ())]
    is_known = given is None or (
        isinstance(given, ast.Dict) and all(isinstance(k, str) for k in keys)
    )
    if program.name(function) != "slim.batch_norm" or not is_known:
        program.decline(
            call, "only slim.batch_norm with its parameters written out has a native form here"
        )
    own = dict(zip(map(str, keys), getattr(given, "values", ()), strict=True))
    return program.of_normalizers.get(call, {}) | own
