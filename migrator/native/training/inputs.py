"""Iterators and queues become `tf.data`, and the tutorials' loader of MNIST is told its seed."""

import ast

from migrator.native.arguments import call_of, is_literal, refuse_others, required
from migrator.native.flow.marking import flows
from migrator.native.flow.references import key_of
from migrator.native.models.variables import reached_calls
from migrator.native.program import Program
from migrator.native.sessions import is_run
from migrator.native.tree.names import LOOPS, last_word, scope_of
from migrator.recording.survey import DATASET, ITERATOR, RESTART

_MAKERS = ("data.make_one_shot_iterator", "data.make_initializable_iterator")
_LOADERS = ("_tf1_input_data.read_data_sets", "_tf1_read_data_sets")


def rewrite_inputs(program: Program) -> None:
    _rewrite_queues(program)
    datasets: dict[
        int, tuple[str, ast.expr]
    ] = {}  # By iterator or initializer, with the former's name.
    for call in reached_calls(program, *_MAKERS):
        dataset, statement = required(program, call)["dataset"], program.statement_of(call)
        if flows(program, dataset):
            program.decline(
                call, "its dataset is made from placeholders; make it from the arrays themselves"
            )
        new = program.rewrite_as_plain(call, "iter($dataset)", dataset=dataset)
        if getattr(statement, "value", None) is not new:
            name = program.fresh_target("iterator", statement)
            program.flowing[program.rewrite(new, name)] = False
            program.insert_before(
                statement, [statement := program.statement(f"{name} = $new", new=new)]
            )
        datasets |= dict.fromkeys(
            program.note(call).elements, (_held_by(program, statement), dataset)
        )
    for call in reached_calls(program, "data.Iterator.from_structure"):
        statement = program.statement_of(call)
        first = next(c for c, on in program.method_calls(ITERATOR, "make_initializer"))
        datasets |= dict.fromkeys(
            program.note(call).elements, (_held_by(program, statement), first.args[0])
        )
        program.rewrite_as_plain(call, "iter($dataset)", dataset=program.copy(first.args[0]))
    _restart(program, datasets)


def _held_by(program: Program, statement: ast.stmt) -> str:
    if not isinstance(statement, ast.Assign):
        program.decline(statement, "give the iterator a name of its own")
    return key_of(program, statement.targets[0])


def _restart(program: Program, datasets: dict[int, tuple[str, ast.expr]]) -> None:
    """An iterator that starts again is a new one, which the functions are then given."""
    starts: dict[int, tuple[int, ast.expr | None]] = {}
    for node in program.nodes(ast.Attribute):
        whole = program.parent(node) if node.attr == "make_initializer" else node
        if program.is_a(node.value, ITERATOR) and program.is_a(whole, RESTART):
            own = whole.args[0] if isinstance(whole, ast.Call) else None
            starts[program.note(whole).elements[0]] = program.note(node.value).elements[0], own
    runs = [c for c in program.nodes(ast.Call) if is_run(c) and program.is_a(c.args[0], RESTART)]
    for run in runs:
        iterator, own = starts.get(program.note(run.args[0]).elements[0], (-1, None))
        if iterator not in datasets:
            program.decline(run, "it cannot be told which dataset this starts; loop over that")
        (name, dataset), statement = datasets[iterator], program.statement_of(run)
        if (
            own is None
            and len(runs) == 1
            and not program.enclosing(run, LOOPS)
            and program.note(run).count == 1
        ):
            program.remove(statement)
            continue
        holder = next(
            s
            for s in program.nodes(ast.Assign)
            if program.text(s.targets[0]) == name and iterator in program.note(s.value).elements
        )
        if scope_of(program, holder) is not scope_of(program, run) or not program.is_a(
            own or dataset, DATASET
        ):
            program.decline(
                run,
                "it starts an iterator of another function again; make the iterator where "
                "it is used",
            )
        program.iterators.add(holder)
        program.replace(
            statement,
            program.statements(f"{name} = iter($dataset)", dataset=program.copy(own or dataset)),
        )
    for statement in program.nodes(ast.Assign):
        if program.is_a(statement.value, RESTART):
            program.remove(statement)


def _rewrite_queues(program: Program) -> None:
    """Slices that go straight into batches."""
    producers = {
        tuple(program.note(c).elements): c
        for c in reached_calls(program, "train.slice_input_producer")
    }
    for call in reached_calls(program, "train.batch"):
        given, statement = required(program, call), program.statement_of(call)
        producer = producers.get(tuple(program.note(given["tensors"]).elements))
        if producer is None:
            continue
        refuse_others(
            program,
            call,
            given,
            "tensors batch_size num_threads capacity allow_smaller_final_batch name",
        )
        rows = required(program, producer)
        refuse_others(program, producer, rows, "tensor_list num_epochs shuffle seed capacity name")
        listed = rows["tensor_list"]
        is_spelled_out = isinstance(listed, ast.List) and len(listed.elts) > 1
        chain = f"tf.data.Dataset.from_tensor_slices({'tuple' * (not is_spelled_out)}($listed))"
        if not is_literal(rows.get("shuffle"), False):
            chain += ".shuffle(len($first)" + ", $seed" * ("seed" in rows) + ")"
        chain += (
            ".repeat($epochs).batch($size"
            + ", drop_remainder=True"
            * (not is_literal(given.get("allow_smaller_final_batch"), True))
            + ")"
        )
        first = (
            program.copy(listed.elts[0])
            if isinstance(listed, ast.List)
            else f"{program.text(listed)}[0]"
        )
        name = program.fresh_target("batches", statement)
        holder = program.statement(
            f"{name} = iter({chain})",
            listed=getattr(listed, "elts", ()) if is_spelled_out else listed,
            first=first,
            seed=rows.get("seed", ""),
            epochs=rows.get("num_epochs", ""),
            size=given["batch_size"],
        )
        program.replace(program.statement_of(producer), [holder])
        program.rewrite(call, f"{name}.get_next()")


def rewrite_seeds(program: Program) -> None:
    """Before the loader of MNIST took the graph's seed, and Keras takes its own from Python's."""
    seeds = [
        c
        for c in program.nodes(ast.Call)
        if last_word(c.func) == "set_seed" and program.is_reached(c.func)
    ]
    for call in reached_calls(program, *_LOADERS):
        earlier = [
            each.args[0]
            for each in seeds
            if (program.time(each) or 0) < (program.time(call) or 0) and each.args
        ]
        words = {word.arg or "": word.value for word in call.keywords}
        named = {"seed": program.copy(earlier[-1]) if earlier else None} | words
        template, holes = call_of(program.helper("_tf1_read_mnist", call), *call.args, named=named)
        program.rewrite_as_plain(call, template, **holes)
    has_layers = any(maker.is_keras and not maker.is_mixed for maker in program.makers.values())
    for call in seeds * has_layers:
        if call.args and not any(
            file.source.mentions("import random") for file in program.files.values()
        ):
            seed = program.statements("random.seed($seed)", seed=program.copy(call.args[0]))
            program.insert_after(program.statement_of(call), seed)
