"""Says where some variables are held, as an expression that the code at a place can use."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from migrator.native.flow.references import key_of, uses_of
from migrator.native.program import Form, Program
from migrator.native.tree.names import bound_in, class_of, scopes_around, statements_in
from migrator.recording.survey import VARIABLE


@dataclass
class Owner:
    text: str
    form: Form
    variables: set[int]
    is_lazy: bool = False
    layout: Any = None


def owners_at(program: Program, node: ast.AST) -> list[Owner]:
    """A name that is bound again stands for what it was last bound to."""
    found: dict[str, Owner] = {}
    scopes, now = scopes_around(program, node), program.time(node) or 0
    holder = next(filter(None, (class_of(program, each) for each in scopes)), None)
    family = (
        [holder, *(b for each in holder.bases for b in program.definitions(each))] if holder else []
    )
    methods = [m for each in family for m in each.body if isinstance(m, ast.FunctionDef)]
    local = bound_in(program, scopes[0])
    for scope in dict.fromkeys([*methods, *scopes[::-1]]):
        for statement in statements_in(scope):
            is_earlier = scope not in scopes or (program.time(statement) or now + 1) <= now
            for owner in _owners_in(program, statement) if is_earlier else ():
                if owner.text in found and not isinstance(statement, ast.Assign | ast.AnnAssign):
                    owner.variables |= found[owner.text].variables
                if scope in scopes or owner.text.startswith("self."):
                    found[owner.text] = owner
    for call in (c for c in program.instances if holder in program.classes(c)):
        found.setdefault(
            "self", Owner("self", Form.MODULE, set(), True)
        ).variables |= program.makers[call].variables
    own = found["self"].variables if "self" in found else set()
    return [
        o
        for o in found.values()
        if o.variables and (o.text.startswith("self") or o.text in local or not o.variables & own)
    ]


def _owners_in(program: Program, statement: ast.stmt) -> Iterator[Owner]:
    value = getattr(statement, "value", None)
    makers = [program.makers[n] for n in ast.walk(value) if n in program.makers] if value else []
    writes = uses_of(program, statement).writes if makers else []
    if not writes or makers[0].form is Form.NONE:
        return
    variables, is_lazy = set().union(*(m.variables for m in makers)), any(m.is_lazy for m in makers)
    layout = program.note(value).layout
    if len(writes) > 1 and isinstance(layout, list):
        for target, part in zip(statement.targets[0].elts, layout, strict=False):  # type: ignore[attr-defined]
            yield from [Owner(key_of(program, target), Form.VARIABLE, {part})] * isinstance(
                part, int
            )
    elif value in program.makers and isinstance(getattr(writes[0], "ctx", None), ast.Store):
        yield Owner(key_of(program, writes[0]), makers[0].form, variables, is_lazy, layout)
    else:
        form = Form.LIST_OF_MODULES if makers[0].form is Form.MODULE else Form.CONTAINER
        is_whole = isinstance(getattr(writes[0], "ctx", None), ast.Store)
        yield Owner(
            key_of(program, writes[0]), form, variables, is_lazy, layout if is_whole else None
        )


def _trainable(program: Program, variables: set[int]) -> set[int]:
    return {each for each in variables if program.survey.elements[each].is_trainable}


def holding(
    program: Program, node: ast.AST, wanted: set[int], *, exactly: bool
) -> list[Owner] | None:
    """As few as hold all that is wanted. Unless `exactly`, a module may hold more."""
    chosen, left = [], set(wanted)
    owners = owners_at(program, node)
    owners += [part for owner in owners for part in _parts(program, owner)]

    def rank(owner: Owner) -> tuple[bool, int]:
        return not _trainable(program, owner.variables) <= wanted, -len(owner.variables)

    for owner in sorted(owners, key=rank):
        own = (
            owner.variables
            if owner.form is not Form.MODULE
            else _trainable(program, owner.variables)
        )
        may_hold_more = not exactly and owner.form in (Form.MODULE, Form.LIST_OF_MODULES)
        fits = own <= wanted or (
            owner.form is Form.LIST_OF_MODULES and _trainable(program, own) <= wanted
        )
        if own & left and not own & (wanted - left) and (fits or may_hold_more):
            chosen.append(owner)
            left -= owner.variables
    return None if left else sorted(chosen, key=lambda owner: min(owner.variables))


def _parts(program: Program, owner: Owner) -> Iterator[Owner]:
    layout = owner.layout if owner.form is Form.CONTAINER else None
    items = (
        {f"[{n}]": each for n, each in enumerate(layout)} if isinstance(layout, list) else layout
    )
    for index, part in items.items() if isinstance(items, dict) else ():
        if isinstance(part, int) and program.survey.elements[part].kind == VARIABLE:
            yield Owner(owner.text + index, Form.VARIABLE, {part})


def as_a_list(owners: list[Owner]) -> str:
    def items(owner: Owner) -> str:
        if owner.form is Form.MODULE:
            return f"*{owner.text}.trainable_variables"
        if owner.form is Form.LIST_OF_MODULES:
            return (
                f"*[v for layer in tf.nest.flatten({owner.text}) if layer for v in "
                "layer.trainable_variables]"
            )
        if owner.form is Form.VARIABLE:
            return owner.text
        is_flat = isinstance(owner.layout, dict) and all(
            isinstance(e, int) for e in owner.layout.values()
        )
        return f"*{owner.text}.values()" if is_flat else f"*tf.nest.flatten({owner.text})"

    listed = list(map(items, owners))
    is_one = len(listed) == 1 and listed[0].startswith("*") and not listed[0].endswith(".values()")
    return listed[0][1:] if is_one else f"[{', '.join(listed)}]"
