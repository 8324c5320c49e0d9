"""A class that makes variables becomes a `tf.Module`, so that it lists and saves them."""

import ast
from collections import defaultdict
from itertools import chain

from migrator.native.program import TAKEN_BY_KERAS, TAKEN_BY_MODULES, Form, Maker, Program
from migrator.native.tree.names import attributes_in
from migrator.recording.survey import OBJECT, Making


def note_instances(program: Program) -> None:
    """Making one of these is making its variables, whenever its methods get to that."""
    by_instance: dict[int, set[int]] = defaultdict(set)
    sources = [program.note(call).made for call in program.nodes(ast.Call)]
    for making in chain(*sources, *(maker.made for maker in program.makers.values())):
        if making.instance is not None:
            by_instance[making.instance].update(making.variables)
    for call in program.nodes(ast.Call):
        instances = [each for each in program.note(call).elements if each in by_instance]
        is_class = any(isinstance(each, ast.ClassDef) for each in program.definitions(call.func))
        if instances and is_class and program.is_a(call, OBJECT):
            made = [Making(sorted(by_instance[each]), None, each) for each in instances]
            program.makers[call] = Maker(
                made, Form.MODULE, program.classes(call)[0].name.lower(), True, True, True
            )
            program.flowing[call] = False
            program.instances.append(call)


def make_modules(program: Program, *, with_keras_bases: bool) -> None:
    lines = [line for call in program.instances for line in program.lineages(call)]
    for root in dict.fromkeys(line[-1] for line in lines):
        if [program.text(base) for base in root.bases] not in ([], ["object"]):
            program.decline(
                root,
                f"{root.name} holds variables and has a base class of its own; make it a "
                "tf.Module by hand",
            )
        root.bases = [program.expression(_base(program, root, with_keras_bases))]
        program.adopt(root)
        for method in (each for each in root.body if getattr(each, "name", "") == "__init__"):
            body = method.body[bool(ast.get_docstring(method)) :]
            if not any(
                "__init__(" in program.text(each) for each in body if isinstance(each, ast.Expr)
            ):
                program.insert_before(body[0], program.statements("super().__init__()"))
    owners = {each for line in lines for each in line}
    for name in TAKEN_BY_MODULES.intersection(set().union(*map(attributes_in, owners))):
        for node in program.nodes(ast.Attribute):
            is_own = (
                getattr(node.value, "id", "") == "self"
                and program.enclosing(node, ast.ClassDef) in owners
            )
            if (
                node.attr == name
                and not program.is_ours(node)
                and (is_own or owners.intersection(program.classes(node.value)))
            ):
                node.attr = f"own_{name}"


def _base(program: Program, root: ast.ClassDef, with_keras_bases: bool) -> str:
    """A Keras layer lists only the variables of Keras, and a `tf.Module` only the others."""
    calls = [call for call in program.instances if root in program.classes(call)]
    own = {n for call in calls for n in program.makers[call].variables}
    layers = (each for each in program.makers.values() if each.is_keras and not each.is_mixed)
    of_layers = own.intersection(n for each in layers for n in each.variables)
    if not of_layers:
        return "tf.Module"
    names = set().union(*(attributes_in(each) for call in calls for each in program.classes(call)))
    has_others = any(program.survey.elements[n].is_trainable for n in own - of_layers)
    is_in_the_way = names & {*TAKEN_BY_KERAS, "call", "__call__", "build", "metrics", "path"}
    hides = any(may_hide_layers(program, each) for c in calls for each in program.classes(c))
    if with_keras_bases and not (has_others or is_in_the_way or hides):
        return "keras.layers.Layer"
    return program.helper("KerasModule", root)


def may_hide_layers(program: Program, code: ast.AST) -> bool:
    """From a checkpoint, which sees a Keras layer's attributes, and not into its lists."""
    makers = (node for node in ast.walk(code) if node in program.makers)
    return program.saves and not all(_is_in_an_attribute(program, node) for node in makers)


def _is_in_an_attribute(program: Program, maker: ast.AST) -> bool:
    match program.parent(maker):
        case ast.Assign([ast.Attribute()]):
            return program.makers[maker].form in (Form.MODULE, Form.VARIABLE)
    return False
