"""The TensorFlow 2 forms of ops. Some hold only for the kinds of values that the survey saw."""

import ast
from collections.abc import Callable

from migrator.knowledge import store
from migrator.knowledge.overrides.equivalents import EQUIVALENTS
from migrator.knowledge.signature import parse_signature
from migrator.native.arguments import Arguments, call_of, is_literal, is_parameter
from migrator.native.program import Program
from migrator.native.tree.forest import Hole
from migrator.native.tree.names import last_word, owner_of
from migrator.recording.survey import PLACEHOLDER, TENSOR, VARIABLE

NewForm = tuple[str, dict[str, Hole]] | None
Rewriter = Callable[[Program, ast.Call, Arguments], NewForm]
FORMS: dict[str, Rewriter] = {}
# With the arguments that their forms take, the old function and the new one call the same.
SAFE_WITHOUT_A_RUN = ("nn.embedding_lookup", "setdiff1d")
_VALUES = (TENSOR, PLACEHOLDER, VARIABLE)


def form_for(names: str) -> Callable[[Rewriter], Rewriter]:
    def register(rewriter: Rewriter) -> Rewriter:
        FORMS.update(dict.fromkeys(names.split(), rewriter))
        return rewriter

    return register


def same_call(call: ast.Call, given: Arguments, target: str, **renamed: str) -> NewForm:
    """What was given by position stays so, as far as the positions agree."""
    new = parse_signature(store.v2().get(target))
    named = {renamed.get(name, name): value for name, value in given.items()}
    if new is None or not all(map(new.accepts, named)):
        return None
    first: list[Hole] = []
    for name, value in zip(new.positional, call.args, strict=False):
        if named.get(name) is not value:
            break
        first.append(named.pop(name))
    return call_of(f"tf.{target}", *first, named=named)


def without(given: Arguments, names: str) -> Arguments:
    return {name: value for name, value in given.items() if name not in names.split()}


def equivalent(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    """As a default migration has it, for a file that imports `compat.v1` as `tf`."""
    known = EQUIVALENTS.get(program.name(call.func))
    if known is None or known.condition:
        return None
    given = {
        name: program.expression("1 - $value", value=value) if name in known.complemented else value
        for name, value in given.items()
    }
    given |= {name: program.expression(value) for name, value in known.added.items()}
    return same_call(call, given, known.name, **known.renamed)


def _rank(program: Program, node: ast.expr) -> int | None:
    ranks = _ranks(program, node)
    return ranks.pop() if len(ranks) == 1 else None


def _ranks(program: Program, node: ast.expr) -> set[int | None]:
    ranks = (form.partition(" ")[2] for form in program.note(node).forms or [""])
    return {int(rank) if rank.isdigit() else None for rank in ranks}


def _is_text(program: Program, node: ast.expr) -> bool:
    return program.note(node).types == ["str"] or isinstance(node, ast.JoinedStr | ast.Constant)


@form_for("name_scope")
def _name_scope(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    name, default = given.get("name"), given.get("default_name")
    if name and default and not isinstance(name, ast.Constant):
        return "tf.name_scope($name or $default)", {"name": name, "default": default}
    only = name or default
    return call_of("tf.name_scope", only) if only and _is_text(program, only) else None


@form_for("device")
def _device(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    is_named = len(given) == 1 and _is_text(program, *given.values())
    return call_of("tf.device", *given.values()) if is_named else None


@form_for("assign assign_add assign_sub")
def _assign(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    is_a_slice = isinstance(given["ref"], ast.Subscript) and program.name(call.func) == "assign"
    is_a_slice = is_a_slice and program.is_a(getattr(given["ref"], "value", None), VARIABLE)
    if not (is_a_slice or program.is_a(given["ref"], VARIABLE)) or "validate_shape" in given:
        return None
    method = program.name(call.func)
    template, holes = call_of(f"$ref.{method}", given["value"], named=without(given, "ref value"))
    return template, holes | {"ref": given["ref"]}


@form_for("scatter_update scatter_add scatter_sub")
def _scatter(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    are_tensors = all(program.is_a(given[name], *_VALUES) for name in ("indices", "updates"))
    if len(given) > 3 or not (are_tensors and program.is_a(given["ref"], VARIABLE)):
        return None
    return f"$ref.{program.name(call.func)}(tf.IndexedSlices($updates, $indices))", {**given}


@form_for("cond")
def _cond(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    return same_call(call, given, "cond", fn1="true_fn", fn2="false_fn")


@form_for("case constant while_loop string_split")
def _as_it_was(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    name, layout = program.name(call.func), program.note(call).layout
    pairs = given.get("pred_fn_pairs")
    is_unlike = {
        "case": not (pairs and isinstance(_only_value(program, pairs), ast.List)),
        "while_loop": not isinstance(layout, list) or len(layout) < 2,
        "string_split": True,
    }
    return None if is_unlike.get(name) else same_call(call, given, name)


@form_for("where")
def _where(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    """The old one took a vector to choose rows, where the new one broadcasts it over columns."""
    ranks = _ranks(program, given["condition"])
    is_alike = "x" not in given or not ranks & {None, 1} or _rank(program, call) == 1
    return same_call(call, given, "where") if is_alike else None


@form_for("div")
def _divide(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    kinds = {"float" in form for form in program.note(call).forms}
    target = {True: "divide", False: "math.floordiv"}[kinds.pop()] if len(kinds) == 1 else ""
    return same_call(call, given, target)


@form_for("dimension_value")
def _dimension_value(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    return call_of("tf.compat.dimension_value", *given.values())


@form_for("python.framework.tensor_shape.as_shape")
def _as_shape(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    return call_of("tf.TensorShape", *given.values()) if given else None


@form_for("setdiff1d")
def _difference(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    """`tf.sets.difference` sorts, and gives no positions."""
    named = {"out_idx" if name == "index_dtype" else name: each for name, each in given.items()}
    return call_of("tf.raw_ops.ListDiff", named=named)


@form_for("assert_type debugging.assert_type")
def _assert_type(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    """The old one returned an op that did nothing."""
    is_alone = isinstance(program.parent(call), ast.Expr)
    return same_call(call, given, "debugging.assert_type") if is_alone else None


@form_for("train.NewCheckpointReader")
def _reader(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    return call_of("tf.train.load_checkpoint", *given.values())


@form_for("image.draw_bounding_boxes")
def _boxes(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    colors = {"colors": program.expression("None")}
    return same_call(call, colors | given, "image.draw_bounding_boxes")


@form_for("python.eager.context.in_eager_mode")
def _in_eager_mode(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    return call_of("tf.executing_eagerly")


@form_for("py_func")
def _py_func(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    return same_call(call, given, "numpy_function")


def _only_value(program: Program, node: ast.expr) -> ast.expr:
    """What a name that was never read has been assigned, if it is bound only once."""
    owner = owner_of(program, node) if isinstance(node, ast.Name) else None
    names = [n for n in program.nodes(ast.Name, owner) if n.id == last_word(node)] if owner else []
    match [program.parent(name) for name in names if not isinstance(name.ctx, ast.Load)]:
        case [ast.Assign([ast.Name()], value)] if not is_parameter(owner, last_word(node)):
            return value
    return node


@form_for("nn.embedding_lookup nn.nce_loss nn.sampled_softmax_loss")
def _of_one_table(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    """How a table is partitioned does not matter if it is whole."""
    table = given.get("params") or given["weights"]
    table = table if program.note(table).count else _only_value(program, table)
    is_whole = program.is_a(table, *_VALUES) or program.note(table).types == ["ndarray"]
    rest = without(given, "partition_strategy validate_indices")
    return same_call(call, rest, program.name(call.func)) if is_whole else None


@form_for("nn.softmax_cross_entropy_with_logits nn.softmax_cross_entropy_with_logits_v2")
def _cross_entropy(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    is_fed = program.is_a(given["labels"], PLACEHOLDER)
    if not (is_fed or program.name(call.func).endswith("v2")):
        given["labels"] = program.expression("tf.stop_gradient($labels)", labels=given["labels"])
    return same_call(call, given, "nn.softmax_cross_entropy_with_logits", dim="axis")


@form_for("nn.xw_plus_b nn.relu_layer")
def _affine(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    product = program.expression("tf.matmul($x, $weights)", x=given["x"], weights=given["weights"])
    named = without(given, "x weights biases")
    template, holes = call_of("tf.nn.bias_add", product, given["biases"], named=named)
    return (f"tf.nn.relu({template})" if "relu" in program.name(call.func) else template), holes


@form_for("image.resize_images image.resize image.resize_bilinear image.resize_nearest_neighbor")
def _resize(program: Program, call: ast.Call, given: Arguments) -> NewForm:
    """`tf.image.resize` takes the centres of pixels, and so gives other values."""
    method = given.get("method")
    if _rank(program, given["images"]) != 4 or not (method is None or is_literal(method, 0, 1)):
        return None
    is_nearest = is_literal(method, 1) or "nearest" in program.name(call.func)
    op = "ResizeNearestNeighbor" if is_nearest else "ResizeBilinear"
    has_more = "preserve_aspect_ratio" in given
    return None if has_more else call_of(f"tf.raw_ops.{op}", named=without(given, "method"))
