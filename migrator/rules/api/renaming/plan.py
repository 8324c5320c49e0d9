"""Plans every renaming in a file once, and hands each rule its share."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from migrator.analysis.names.module import Module, Reference
from migrator.analysis.versions.fallbacks import expects_absence
from migrator.analysis.versions.standalone import keras_references
from migrator.knowledge import homes
from migrator.knowledge.successor import Area, OldName
from migrator.model.results import Finding
from migrator.rules.api.renaming.imports import is_needed, needs_pass, rewrite_imports
from migrator.rules.api.renaming.uses import Use, decide
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.statements import remove_statement

_RULES = {
    Area.PUBLIC: "moved-symbol",
    Area.PRIVATE: "private-symbol",
    Area.KERAS: "keras",
    Area.STANDALONE: "standalone-keras",
    Area.CONTRIB: "contrib",
    Area.ESTIMATOR: "estimator",
}
_ARGUMENTS = "changed-arguments"
_NO_SUCCESSOR = "no-successor"

Share = tuple[str, Rewrite | Finding]
_PLANS: WeakKeyDictionary[File, list[Share]] = WeakKeyDictionary()


class RenamingRule(Rule):
    """A rule whose work is its share of the plan."""

    def apply(self, file: File) -> Iterable[Rewrite | Finding]:
        if file not in _PLANS:
            _PLANS[file] = list(_plan(file))
        return [outcome for rule, outcome in _PLANS[file] if rule == self.name]


def _plan(file: File) -> Iterator[Share]:
    module = file.module
    by_binding: defaultdict[ast.AST, list[Use]] = defaultdict(list)
    # An alias comes after its uses, since it is dropped if none of them needs it any more.
    references = sorted(
        [*module.tensorflow_references, *keras_references(module)],
        key=lambda ref: (_alias_of(module, ref) is not None, -ref.node.lineno),
    )
    for reference in references:
        use = decide(file, reference, is_rebound=bool(reference.bindings))
        if (alias := _alias_of(module, reference)) and use.symbol:
            use = _as_alias(module, alias, use, by_binding[alias])
        for binding in reference.bindings:
            by_binding[binding].append(use)
        if use.symbol:
            rule = _rule_for(use.symbol, is_moved=use.is_renamed)
            if use.edits:
                yield rule, Rewrite(use.edits, homes.packages(use.target))
            if use.problem:
                rule = _ARGUMENTS if use.target else rule
                yield rule, Finding(reference.node.lineno, rule, use.problem)

    for new in rewrite_imports(file, by_binding):
        uses = (use for alias in new.dropped for use in by_binding[alias])
        symbols = [*new.symbols, *(use.symbol for use in uses if use.symbol and not new.problems)]
        rule = _rule_for(next((s for s in symbols if s.successors), symbols[0]), is_moved=True)
        if new.dropped:
            needs = [package for target in new.targets for package in homes.packages(target)]
            yield rule, Rewrite(new.edits(file), needs)
        for problem in new.problems:
            yield _NO_SUCCESSOR, Finding(new.statement.lineno, _NO_SUCCESSOR, problem)


def _rule_for(symbol: OldName, is_moved: bool) -> str:
    if not symbol.successors:
        return _NO_SUCCESSOR
    return _RULES[symbol.area] if is_moved or not symbol.survives else _ARGUMENTS


def _alias_of(module: Module, reference: Reference) -> ast.Name | None:
    """The `x` of `x = reference`."""
    parent = module.parent(reference.node)
    if not isinstance(parent, ast.Assign) or parent.value is not reference.node:
        return None
    target = parent.targets[0]
    return target if len(parent.targets) == 1 and isinstance(target, ast.Name) else None


def _as_alias(module: Module, alias: ast.Name, use: Use, its_uses: list[Use]) -> Use:
    """Drops `tfe = tf.contrib.eager` when every use of `tfe` has been spelled out."""
    assert use.symbol
    in_class = isinstance(module.scope_of(alias).node, ast.ClassDef)
    is_dead = bool(use.edits) or not (use.symbol.successors or expects_absence(module, alias))
    if not is_dead or in_class or use.symbol.is_unknown:
        return use
    if is_needed(module, alias, alias.id, its_uses):
        return use
    # An unused alias stays, unless it is a module that is gone or would cost a new package.
    is_burden = use.symbol.is_module and (not use.target or homes.packages(use.target))
    if not its_uses and not is_burden:
        return use
    statement = module.flow.statement_of(alias)
    edit = remove_statement(module.source, statement, leave_pass=needs_pass(module, statement))
    symbol = next((each.symbol for each in its_uses if each.symbol), use.symbol)
    return replace(use, symbol=symbol, edits=[edit], target="", problem="", keeps_binding=False)
