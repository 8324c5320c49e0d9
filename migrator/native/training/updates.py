"""`minimize` becomes a gradient of a tape, and a step of the optimizer."""

import ast
import re

from migrator.native.arguments import Arguments, refuse_others, required
from migrator.native.flow.references import key_of, rename
from migrator.native.models.owners import as_a_list, holding
from migrator.native.program import Program
from migrator.native.training.optimizers import kind_of, of_keras, varies, why_kept
from migrator.native.tree.names import last_word, scope_of
from migrator.recording.survey import OPTIMIZER, VARIABLE

TAPE = "tape"
_PARAMETERS = {
    "minimize": "loss global_step var_list",
    "compute_gradients": "loss var_list",
    "apply_gradients": "grads_and_vars global_step name",
}
OPTIMIZER_METHODS = tuple(_PARAMETERS)
_WITHOUT_EFFECT = "name gate_gradients aggregation_method colocate_gradients_with_ops"


class Updates:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._calls = list(program.method_calls(OPTIMIZER, *OPTIMIZER_METHODS))
        self._rates: dict[int, tuple[str, ast.expr]] = {}  # By optimizer: what to set, and to what.
        methods = [last_word(call.func) for call, _ in self._calls]
        self._has_several = len(methods) - methods.count("compute_gradients") > 1
        self._kept: set[int] = set()
        self._densified: set[int] = set()

    def rewrite(self) -> None:
        program = self._program
        for call in program.nodes(ast.Call):
            if kind_of(program, call) and program.is_reached(call):
                self._make(call)
        self._calls = list(program.method_calls(OPTIMIZER, *OPTIMIZER_METHODS))
        for call in program.nodes(ast.Call):
            if (
                program.dotted.get(call.func, "").endswith(".gradients")
                and "tensorflow" in program.dotted[call.func]
            ):
                self._gradients(call)
        for call, _ in self._calls:
            assert isinstance(call.func, ast.Attribute)
            method = call.func.attr
            given = required(program, call, _PARAMETERS[method])
            refuse_others(program, call, given, f"{_PARAMETERS[method]} {_WITHOUT_EFFECT}")
            if method == "compute_gradients":
                gradients, variables = self._differentiate(call, given)
                program.rewrite(call, f"list(zip({gradients}, {variables}))")
            else:
                self._apply(call, call.func.value, given)

    def _make(self, call: ast.Call) -> None:
        program, statement = self._program, self._program.statement_of(call)
        numbers, given = program.note(call).elements, required(program, call)
        users = [c for c, on in self._calls if set(program.note(on).elements) & set(numbers)]
        is_sparse, rate = (
            any(program.note(each).is_sparse for each in users),
            given.get("learning_rate"),
        )
        if rate and any(each.shape is None for each in program.elements(rate)):
            rate = program.rewrite(rate, "tf.reshape($rate, [])", rate=rate)
            given["learning_rate"] = rate
        rate = rate if varies(program, rate) else None
        if cause := why_kept(program, call, is_sparse):
            program.remark(call, f"this optimizer stays that of compat.v1: {cause}")
            self._kept.update(numbers)
            program.flowing[call] = False
            made: ast.expr = call
            if rate and not program.is_a(rate, VARIABLE):
                name = program.fresh_target("present_rate", statement)
                program.insert_before(
                    statement, program.statements(f"{name} = tf.Variable(0.0, trainable=False)")
                )
                program.flowing[program.rewrite(rate, name)] = False
                self._rates |= dict.fromkeys(numbers, (name, rate))
        else:
            self._densified.update(
                numbers * (is_sparse and kind_of(program, call) != "GradientDescent")
            )
            made = of_keras(program, call, given)
            self._rates |= (
                dict.fromkeys(numbers, ("$optimizer.learning_rate", rate)) if rate else {}
            )
        if getattr(statement, "value", None) is not made:
            self._name(made, statement)
        elif not cause and len(numbers) == 1:
            self._share(made, [c for c in users if last_word(c.func) != "compute_gradients"])

    def _share(self, made: ast.expr, updates: list[ast.Call]) -> None:
        """A Keras optimizer takes only the variables that it was built for."""
        program, sets = self._program, [set(self._program.note(c).trained) for c in updates]
        are_of_other_scripts = len(set(map(program.file_of, updates))) == len(updates)
        if are_of_other_scripts or all(each == sets[0] for each in sets):
            return
        last = max(updates, key=lambda call: program.time(call) or 0)
        statement = program.statement_of(last)
        owners = holding(program, statement, set().union(*sets), exactly=False)
        if owners and not any(each.is_lazy for each in owners):
            optimizer = program.copy(last.func.value)  # type: ignore[attr-defined]
            program.insert_before(
                statement,
                program.statements(f"$optimizer.build({as_a_list(owners)})", optimizer=optimizer),
            )
            return
        for call in updates[1:]:  # Their variables are not there yet, so each gets its own.
            own = program.rewrite_as_plain(call.func.value, "$made", made=program.copy(made))  # type: ignore[attr-defined]
            self._name(own, program.statement_of(call))

    def _name(self, made: ast.expr, statement: ast.stmt) -> None:
        """It was made and used in one statement, whose target may have been called `optimizer`."""
        program = self._program
        target = statement.targets[0] if isinstance(statement, ast.Assign) else None
        if target and last_word(target) == "optimizer":
            own = set(program.note(statement.value).elements)  # type: ignore[attr-defined]
            reads = [
                n
                for n in program.nodes(ast.expr)
                if last_word(n) == "optimizer" and own & set(program.note(n).elements)
            ]
            new = program.fresh_target("train_step", statement).removeprefix("self.")
            for node in (target, *reads):
                setattr(node, "id" if isinstance(node, ast.Name) else "attr", new)
        name = program.fresh_target(self._prefix(statement) + "optimizer", statement)
        program.flowing[program.rewrite(made, name)] = False
        holder = program.statement(f"{name} = $made", made=made)
        program.insert_before(statement, [holder])
        program.hand_comments(statement, holder)

    def _prefix(self, statement: ast.stmt) -> str:
        """What tells one of several updates from the others."""
        target = last_word(statement.targets[0]) if isinstance(statement, ast.Assign) else ""
        words = [
            w
            for w in target.lower().split("_")
            if not re.fullmatch(r"train(er)?|op|step|opt\w*|solver|\d*", w)
        ]
        return "".join(f"{word}_" for word in words) if self._has_several else ""

    def _flowing(self, template: str, before: ast.stmt, **holes: ast.expr | str) -> ast.stmt:
        statement = self._program.statement(template, **holes)
        self._program.flowing[statement.value] = True
        self._program.insert_before(before, [statement])
        return statement  # type: ignore[no-any-return]

    def _differentiate(self, call: ast.Call, given: Arguments) -> tuple[str, str]:
        program, statement = self._program, self._program.statement_of(call)
        prefix, loss, listed = self._prefix(statement), given["loss"], given.get("var_list")
        new = []
        if not key_of(program, loss):
            name = program.fresh_name(f"{prefix}loss", statement)
            new.append(self._flowing(f"{name} = $loss", statement, loss=loss))
            loss = program.expression(name)
        is_kept = self._kept.intersection(program.note(call.func.value).elements)  # type: ignore[attr-defined]
        if listed is None:
            owners = holding(program, statement, set(program.note(call).trained), exactly=False)
            is_plain = owners and not (is_kept and any(each.is_lazy for each in owners))
            listed = program.expression(
                as_a_list(owners) if owners and is_plain else f"{TAPE}.watched_variables()"
            )
        if set(program.note(listed).types) - {"list", "tuple"}:
            listed = program.expression("list($listed)", listed=listed)
        variables = program.text(listed)
        if not isinstance(listed, ast.Name):
            variables = program.fresh_name(f"{prefix}variables", statement)
            new.append(self._flowing(f"{variables} = $listed", statement, listed=listed))
            listed = program.expression(variables)
        gradients = program.fresh_name(f"{prefix}gradients", statement)
        new.append(
            self._flowing(
                f"{gradients} = {TAPE}.gradient($loss, $listed)",
                statement,
                loss=loss,
                listed=listed,
            )
        )
        program.hand_comments(statement, new[0])
        return gradients, variables

    def _apply(self, call: ast.Call, optimizer: ast.expr, given: Arguments) -> None:
        program, statement = self._program, self._program.statement_of(call)
        if getattr(statement, "value", None) is not call or isinstance(statement, ast.Return):
            name = program.fresh_name("update", statement)
            program.rewrite(call, name)
            statement, outer = program.statement(f"{name} = $call", call=call), statement
            program.insert_before(outer, [statement])
        numbers = set(program.note(optimizer).elements)
        is_densified = (
            numbers & self._densified
        )  # Keras would square each of a row's gradients apart.
        if "loss" in given:
            gradients, variables = self._differentiate(call, given)
            gradients = (
                f"[tf.convert_to_tensor(each) for each in {gradients}]"
                if is_densified
                else gradients
            )
            update = (
                f"apply_gradients(zip({gradients}, {variables}))"
                if numbers & self._kept
                else f"apply({gradients}, {variables})"
            )
        elif is_densified:
            update = (
                "apply_gradients([(tf.convert_to_tensor(g), v) for g, v in $pairs if g is "
                "not None])"
            )
        else:
            update = "apply_gradients($pairs)"
        new = program.rewrite(
            call, f"$optimizer.{update}", optimizer=optimizer, pairs=given.get("grads_and_vars", "")
        )
        rates = [self._rates[each] for each in numbers if each in self._rates][:1]
        before = [
            program.statement(
                f"{name}.assign($rate)", optimizer=program.copy(optimizer), rate=program.copy(rate)
            )
            for name, rate in rates
        ]
        after = [
            program.statement("$step.assign_add(1)", step=given[name])
            for name in given
            if name == "global_step"
        ]
        bundle = program.statement("if True: pass")
        program.replace(statement, [bundle])
        bundle.body = [
            *program.timed(before, bundle),
            statement,
            *program.timed(after, bundle, after=True),
        ]
        program.adopt(bundle)
        program.flowing[bundle.test] = program.flowing[new] = True
        program.bundles.add(bundle)

    def _gradients(self, call: ast.Call) -> None:
        """Any other is fine as it is, within a `tf.function`."""
        program = self._program
        given = required(program, call, "ys xs")
        is_of_weights = program.holds_only(given.get("xs"), VARIABLE)
        if is_of_weights and len(given) == 2 and scope_of(program, call) in program.homes:
            listed = "[$xs]" if program.is_a(given["xs"], VARIABLE) else "$xs"
            program.rewrite(call, f"{TAPE}.gradient($ys, {listed})", **given)


def free_the_tapes_name(program: Program) -> None:
    for file in program.files.values():
        own = [n for n in ast.walk(file.tree) if isinstance(n, ast.Name) and n.id == TAPE]
        if own and any(program.method_calls(OPTIMIZER, *OPTIMIZER_METHODS)):
            rename(program, own, program.fresh_name(TAPE, own[0]))
