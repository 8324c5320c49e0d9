"""Names for a test's traced functions, and for what they give."""

import ast
import builtins
import keyword

from migrator.analysis.names.bindings import start_of
from migrator.planning.eager.conversion import Conversion
from migrator.planning.eager.traces.functions import Traced
from migrator.rules.eager.functions import function_names
from migrator.rules.eager.writing import fresh_name

_Key = tuple[Traced, str]  # With the dump of an expression.


class TracedNames:
    def __init__(self, conversion: Conversion) -> None:
        self.functions: dict[Traced, str] = {}
        self.values: dict[_Key, str] = {}  # Of the results of one that is called once.
        self.twins: dict[_Key, str] = {}  # Of the symbolic tensors that stand for results.
        self.fields: dict[_Key, str] = {}  # Of the parameters that stand for fields of the test.
        self.renamed: dict[ast.AST, str] = {}  # By binding.
        self._program = conversion.program
        self._taken = [*function_names(conversion).values()]
        self._taken += (f"compute_{each.function.result.id}" for each in conversion.gradient_checks)
        handed = {ast.dump(each): each for each in conversion.traces.wrapped}
        self.wrappers = {key: self._fresh(f"traced_{_word(each)}") for key, each in handed.items()}
        for traced in conversion.traces.functions:
            self.functions[traced] = self._fresh(_function_word(traced))
            for binding in sorted(traced.hiding - self.renamed.keys(), key=start_of):
                self.renamed[binding] = self._fresh(f"{getattr(binding, 'id', '')}_built")
            for result in traced.results if traced.is_called_once else ():
                name = getattr(result, "id", "") or self._fresh(_word(result))
                self.values[traced, ast.dump(result)] = name
            for use in (each for each in traced.uses if each.is_static):
                for part in conversion.traces.leaves[use] if traced.is_called_once else [use.node]:
                    if (key := (traced, ast.dump(part))) not in self.twins:
                        self.twins[key] = self._fresh(f"traced_{_word(part)}")
            for field in (each for each in traced.arguments if isinstance(each, ast.Attribute)):
                name = fresh_name(self._program, field.attr.strip("_"), self._taken)
                self.fields[traced, ast.dump(field)] = name

    def _fresh(self, wanted: str) -> str:
        if keyword.iskeyword(wanted) or hasattr(builtins, wanted):
            wanted += "_value"
        self._taken.append(fresh_name(self._program, wanted, self._taken))
        return self._taken[-1]


def _function_word(traced: Traced) -> str:
    if not traced.uses:
        return "build"
    run = traced.uses[0].run
    if run and run.kind == "iterate":
        return "make_dataset"
    verb = "run" if traced.gives_op else "compute" if traced.value_uses else "build"
    match traced.results:
        case [ast.List() | ast.Tuple() | ast.Dict()]:
            return verb
        case [only]:
            word = _word(only)
            return f"{verb}_{word.removeprefix(f'{verb}_')}"
    return verb


def _word(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            word = name
        case ast.Call(_, [ast.Constant(str(key))]) | ast.Subscript(_, ast.Constant(str(key))):
            word = key if key.isidentifier() else "result"
        case ast.Call(ast.Attribute(owner, "get"), []):
            word = f"{_word(owner)}_value"
        case ast.Attribute(attr=name):
            word = name.removeprefix("get_")
        case ast.Call(inner) | ast.Subscript(inner):
            word = _word(inner)
        case _:
            word = "result"
    word = word.strip("_").lower() or "result"
    return word
