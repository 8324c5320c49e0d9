"""Prints conversions drawn at random, each beside its original, for a person to read."""

import ast
import random
import textwrap
import tokenize
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

from benchmarks.suites.conversions import Converted


def sample_lines(suites: Sequence[Converted], count: int, seed: int) -> Iterator[str]:
    every = [(suite, each) for suite in suites for each in suite.conversions]
    drawn = random.Random(seed).sample(every, min(count, len(every)))
    shown = set()
    for number, (suite, conversion) in enumerate(drawn, 1):
        yield f"==== {number} of {len(drawn)}: {suite.suite} {conversion.path}::{conversion.name}"
        for name in (conversion.name, *conversion.shared):
            key = suite.suite, conversion.path, name
            if name != conversion.name:
                yield f"---- it uses {name}" + (", shown above" if key in shown else "")
            if key not in shown:
                trees = suite.old, suite.new
                yield from _side_by_side(*(_source(t / conversion.path, name) for t in trees))
            shown.add(key)
        yield ""
    yield f"{len(drawn)} of {len(every)} conversions, drawn with the seed {seed}"


def _source(file: Path, name: str) -> list[str]:
    with tokenize.open(file) as opened:
        text = opened.read()
    node: ast.AST = ast.parse(text)
    kinds = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    for part in name.split("::"):
        found = [each for each in ast.walk(node) if isinstance(each, kinds) and each.name == part]
        if not found:
            return [f"(there is no {name})"]
        # Of two with one name, the outer and the later is the one that counts.
        node = definition = max(found, key=lambda each: (-each.col_offset, each.lineno))
    first = min(each.lineno for each in (definition, *definition.decorator_list))
    lines = text.split("\n")[first - 1 : definition.end_lineno]
    return textwrap.dedent("\n".join(lines)).split("\n")


def _side_by_side(old: list[str], new: list[str]) -> Iterator[str]:
    """Marked as `diff --side-by-side` does. Indentation alone is no change."""
    marks = {"equal": " ", "replace": "|", "delete": "<", "insert": ">"}
    width = max(map(len, old))
    before, after = ([line.strip() for line in lines] for lines in (old, new))
    for tag, i, i_end, j, j_end in SequenceMatcher(None, before, after, False).get_opcodes():
        for left, right in zip_longest(old[i:i_end], new[j:j_end], fillvalue=""):
            yield f"{left:{width}} {marks[tag]} {right}".rstrip()
