"""Summaries are written as they are computed, under a writer, and nothing is merged or added."""

import ast
from dataclasses import dataclass

from migrator.native.arguments import call_of, refuse_others, required
from migrator.native.flow.references import keys, uses_of
from migrator.native.models.variables import reached_calls
from migrator.native.program import Program
from migrator.native.sessions import is_run, remove_empty_blocks
from migrator.native.tree.names import LOOPS, last_word, scope_of, statements_in
from migrator.recording.survey import SUMMARY, WRITER

_KINDS = ("summary.scalar", "summary.histogram", "summary.image", "summary.text")


@dataclass
class Writing:
    """What was done with the summaries of a run."""

    writer: ast.expr
    step: ast.expr | None
    condition: ast.expr | None
    time: float


def rewrite_summaries(program: Program) -> None:
    for call in reached_calls(program, *_KINDS):
        given = required(program, call)
        refuse_others(program, call, given, "name tensor values max_outputs")
        value = given.get("tensor") or given["values"]
        if program.name(call.func) == "summary.image":
            value = program.expression(f"{program.helper('as_picture', call)}($value)", value=value)
        template, holes = call_of(
            f"tf.{program.name(call.func)}",
            given["name"],
            value,
            named={"max_outputs": given.get("max_outputs")},
        )
        new = program.rewrite(call, template, **holes)
        statement = program.statement_of(new)
        if isinstance(statement, ast.Assign) and statement.value is new:
            program.replace(statement, program.statements("$summary", summary=new))
    for call in reached_calls(program, "summary.FileWriter"):
        given = required(program, call)
        refuse_others(program, call, given, "logdir graph graph_def")
        program.rewrite_as_plain(
            call, "tf.summary.create_file_writer($folder)", folder=given["logdir"]
        )
    for call, _ in program.method_calls(WRITER, "add_graph"):
        program.remove(program.statement_of(call))
    _remove_merges(program)


def _remove_merges(program: Program) -> None:
    lists = set()
    for statement in program.nodes(ast.stmt):
        value = getattr(statement, "value", None)
        call = value if isinstance(value, ast.Call) and not is_run(value) else None
        is_merged = call is not None and program.name(call.func).startswith("summary.merge")
        is_gathered = (
            call
            and last_word(call.func) == "append"
            and all(program.holds_only(a, SUMMARY) for a in call.args)
        )
        is_listed = isinstance(value, ast.List | ast.Name) and program.holds_only(value, SUMMARY)
        if not (is_merged or is_gathered or is_listed) or isinstance(statement, ast.Return):
            continue
        lists.add(program.text(call.func.value) if call and is_gathered else "")  # type: ignore[attr-defined]
        inner = [
            n
            for n in ast.walk(statement)
            if isinstance(n, ast.Call) and program.text(n.func).startswith("tf.summary.")
        ]
        if inner:
            program.replace(
                statement, [program.statement("$summary", summary=each) for each in inner]
            )
        else:
            program.remove(statement)
    for statement in program.nodes(ast.Assign):
        if program.text(statement) in {f"{name} = []" for name in lists}:
            program.remove(statement, with_its_comment=False)


def take_writings(program: Program) -> dict[ast.Call, Writing]:
    """Removes each `add_summary`, and returns what it said by the run whose result it took."""
    found: dict[ast.Call, Writing] = {}
    for call, writer in program.method_calls(WRITER, "add_summary"):
        given, statement = (
            required(program, call, "summary global_step"),
            program.statement_of(call),
        )
        run = _run_behind(program, given["summary"], statement)
        block = program.parent(statement)
        condition = None
        if (
            run
            and not is_run(given["summary"])
            and block is not program.parent(program.statement_of(run))
        ):
            is_simple = (
                isinstance(block, ast.If)
                and statement in block.body
                and program.parent(block) is program.parent(program.statement_of(run))
            )
            condition, run = (program.copy(block.test), run) if is_simple else (None, None)  # type: ignore[union-attr]
        if run is None or run in found:
            program.decline(
                call,
                "what it adds does not come from one run just before it; write it with tf.summary",
            )
        _open_in_time(program, writer, program.statement_of(run))
        found[run] = Writing(writer, given.get("global_step"), condition, program.time(call) or 0)
        if given["summary"] is run:
            program.replace(statement, program.statements("$run", run=run))
        else:
            program.remove(statement)
    remove_empty_blocks(program)
    return found


def _open_in_time(program: Program, writer: ast.expr, run: ast.stmt) -> None:
    """A writer that was made after the run, and again in each round, is now needed before."""
    block = program.block_of(run)
    for later in block[block.index(run) :]:
        if isinstance(later, ast.Assign) and program.text(later.targets[0]) == program.text(writer):
            loops = [each for each in program.ancestors(run) if isinstance(each, LOOPS)]
            first = [run, *(e for e in loops if scope_of(program, e) is scope_of(program, run))][-1]
            if keys(program, uses_of(program, later).reads) & keys(
                program, uses_of(program, first).writes
            ):
                program.decline(later, "this writer is made after the run; make it before")
            program.remove(later, with_its_comment=False)
            program.insert_before(
                first, program.statements("$a = $b", a=later.targets[0], b=later.value)
            )


def _run_behind(program: Program, summary: ast.expr, statement: ast.stmt) -> ast.Call | None:
    if isinstance(summary, ast.Call):
        return summary if is_run(summary) else None
    earlier = list(statements_in(scope_of(program, statement)))
    for each in reversed(earlier[: earlier.index(statement)]):
        if not isinstance(each, ast.Assign):
            continue
        targets = ast.walk(each.targets[0])
        if any(getattr(node, "id", None) == getattr(summary, "id", "") for node in targets):
            return each.value if isinstance(each.value, ast.Call) and is_run(each.value) else None
    return None
