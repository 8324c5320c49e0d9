"""Names that TensorFlow Probability moved or removed since its last release for 1.15."""

import ast
from collections.abc import Iterator
from functools import cache

from migrator.analysis.versions.fallbacks import expects_absence
from migrator.knowledge import store
from migrator.knowledge.overrides.advice import PROBABILITY_ADVICE
from migrator.model.results import Finding
from migrator.rules.api.renaming.aliases import imports_of, respell, steps_to
from migrator.rules.api.renaming.spelling import removed
from migrator.rules.base import File, Rewrite, Rule
from migrator.source.edits import Part, Symbol

_PACKAGE = "tensorflow_probability"


class Probability(Rule):
    name = "probability"
    summary = "Follows the names that TensorFlow Probability moved, and reports those it removed."
    why_safe = (
        "The successor has the same name and takes all the old parameters. A removed name "
        "becomes a helper that fails only the code that uses it."
    )
    mechanical = True
    tensorflow = False
    before = """\
import tensorflow_probability as tfp

seeds = tfp.distributions.SeedStream(3, salt="dice")
"""
    after = """\
import tensorflow_probability as tfp

seeds = tfp.util.SeedStream(3, salt="dice")
"""

    def apply(self, file: File) -> Iterator[Rewrite | Finding]:
        module = file.module
        is_named = file.source.mentions(_PACKAGE)
        if not is_named and not any(each.dotted.startswith(_PACKAGE) for each in module.references):
            return
        moves = _moves()
        places: list[tuple[ast.AST, str]] = [
            (node, module.resolve(node) or "") for _, node in steps_to(module, moves)
        ]
        for statement, aliases in imports_of(module, moves):
            places += [(statement, module.imported(alias)) for alias in aliases]
        # Code that tries one name and falls back on another is written for both releases.
        tried = {name for node, name in places if expects_absence(module, node)}
        for node, name in places:
            if name not in tried and (problem := _problem(file, node, name)):
                yield self.finding(node, problem)
        yield from respell(module, moves.keys() - tried, _spell)


@cache
def _moves() -> dict[str, tuple[str, int | None] | None]:
    table = store.probability_moves()
    return table | {name.replace(".", ".python.", 1): move for name, move in table.items()}


def _spell(name: str, at: ast.AST) -> list[Part]:
    move = _moves()[name]
    return [Symbol(_PACKAGE, move[0].partition(".")[2], at)] if move else removed(_shown(name))


def _shown(name: str) -> str:
    return name.replace(_PACKAGE, "tfp", 1).replace(".python.", ".", 1)


def _problem(file: File, node: ast.AST, name: str) -> str:
    move = _moves()[name]
    if move is None:
        short = _shown(name).removeprefix("tfp.")
        advice = PROBABILITY_ADVICE.get(short) or PROBABILITY_ADVICE.get(short.partition(".")[0])
        advice = advice or PROBABILITY_ADVICE[""]
        return f"{_shown(name)} is no longer in TensorFlow Probability: {advice}"
    target, positions = move
    call = file.module.call_of(node)
    if positions is None or isinstance(node, ast.ImportFrom):
        return ""
    is_plain = call and not any(isinstance(each, ast.Starred) for each in call.args)
    if call and is_plain and len(call.args) <= positions:
        return ""
    return (
        f"{_shown(name)} became {_shown(target)}, whose parameters are in another order: "
        f"pass all but the first {positions} by keyword"
    )
