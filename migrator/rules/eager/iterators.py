"""Reads datasets with `iter` and `next`."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.flow.values import Run
from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.replays import Way
from migrator.planning.eager.resources import Resource
from migrator.rules.eager.writing import EagerRule, example, fresh_name
from migrator.source.edits import Edit, Part, insert, replace
from migrator.source.source import Source, Span
from migrator.source.statements import comments_in, remove_statement

_HANGING = re.compile(r"\w+ *= *(\()[ \t]*[#\r\n]")


class EagerIterators(EagerRule):
    name = "eager-iterators"
    summary = "Iterators become `iter` and `next`, or `self.getNext` in a dataset test base."
    why_safe = (
        "Each run takes one element, and each initializer run starts over. The end of the "
        "sequence is still asserted, as `StopIteration` where `next` raises that."
    )
    before = example("""\
item = tf.data.Dataset.range(2).make_one_shot_iterator().get_next()
with self.test_session() as sess:
    self.assertEqual([0, 1], [sess.run(item), sess.run(item)])
    with self.assertRaises(tf.errors.OutOfRangeError):
        sess.run(item)
""")
    after = example("""\
iterator = iter(tf.data.Dataset.range(2))
self.assertEqual(
    [0, 1],
    [self.evaluate(next(iterator)), self.evaluate(next(iterator))])
with self.assertRaises(StopIteration):
    self.evaluate(next(iterator))
""")

    def edits(self, conversion: Conversion, source: Source) -> Iterator[Edit]:
        program = conversion.program
        names = _names(conversion)
        for iterator in conversion.resources.iterators:
            dataset = _dataset(source, iterator)
            made = _make(conversion, dataset)
            statement = program.statement_of(iterator.call)
            if iterator in conversion.restarted.values():
                yield remove_statement(source, statement)
            elif iterator.name and (bracket := _hanging_bracket(source, statement, iterator.call)):
                yield insert(bracket, "iter")
                yield replace(source, iterator.call, *dataset)
            elif iterator.name:
                yield replace(source, iterator.call, *made)
            for read in iterator.reads:
                subject: list[Part] = [names[iterator]] if iterator in names else made
                yield replace(source, read, *_read(conversion, subject))
            for element in iterator.descriptions:
                yield replace(source, element, f"{names[iterator]}.element_spec")
        if conversion.resources.iterators and not _base_name(conversion):
            for expected in conversion.ends or []:
                yield replace(source, expected, "StopIteration")


def _dataset(source: Source, iterator: Resource) -> list[Part]:
    """With the comments of the call that made the iterator, each up to the next line's code."""
    assert iterator.dataset
    call, dataset = source.span(iterator.call), source.span(iterator.dataset)
    around = (Span(call.start, dataset.start), Span(dataset.end, call.end))
    comments = [
        Span(start, call.end - len(source.text[end : call.end].lstrip()))
        for part in around
        for start, end in comments_in(source, part)
    ]
    return [dataset, "  ", *comments] if comments else [dataset]


def _hanging_bracket(source: Source, statement: ast.stmt, value: ast.expr) -> int | None:
    """Where a bracket opens that is only there to put the value on the next line."""
    before = Span(source.span(statement).start, source.span(value).start)
    found = _HANGING.match(source.text, *before)
    return found.start(1) if found else None


def restart(conversion: Conversion, run: Run, dataset: list[Part]) -> list[Part]:
    """What an initializer run becomes when it starts its iterator over."""
    return [f"{_names(conversion)[conversion.restarted[run]]} = ", *_make(conversion, dataset)]


def preludes(conversion: Conversion) -> dict[ast.stmt, list[Part]]:
    """For a step that both made an iterator and read it, the part that stays behind."""
    source = conversion.program.module.source
    return {
        conversion.program.statement_of(iterator.call): [
            f"{name} = ",
            *_make(conversion, _dataset(source, iterator)),
        ]
        for iterator, name in _names(conversion).items()
        if iterator.name is None and iterator.dataset
    }


def _names(conversion: Conversion) -> dict[Resource, str]:
    """An iterator without a name needs one only if its read leaves the statement."""
    program = conversion.program
    leaving = {
        step.first for r in conversion.replays if r.way is not Way.STAY for step in r.trace.steps
    }
    names: dict[Resource, str] = {}
    for iterator in conversion.resources.iterators:
        if iterator.name:
            names[iterator] = iterator.name.id
        elif program.statement_of(iterator.call) in leaving:
            wanted = "next_element" if _base_name(conversion) else "iterator"
            names[iterator] = fresh_name(program, wanted, names.values())
    return names


def _base_name(conversion: Conversion) -> str | None:
    """The name of the test case, if it has `getNext` and the iterators have no names to keep."""
    values = conversion.program.values
    bases = values.test.case.lineage.foreign if values.test.case else []
    is_base = any(base.endswith(".DatasetTestBase") for base in bases)
    if is_base and not any(i.name or i.descriptions for i in conversion.resources.iterators):
        return values.sessions.evaluator(values.test.node.body[0])
    return None


def _make(conversion: Conversion, dataset: list[Part]) -> list[Part]:
    this = _base_name(conversion)
    return [f"{this}.getNext(" if this else "iter(", *dataset, ")"]


def _read(conversion: Conversion, iterator: list[Part]) -> list[Part]:
    if _base_name(conversion):
        return [*iterator, "()"]
    return [*iterator, ".get_next()"] if conversion.ends is None else ["next(", *iterator, ")"]
