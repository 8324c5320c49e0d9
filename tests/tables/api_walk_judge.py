"""Checks a migrated walk against the installed TensorFlow: `python api_walk_judge.py FILE`.

Prints, as JSON, why each `case_N` fails, or else the parameter that each argument reaches.
"""

import ast
import inspect
import json
import sys
import warnings


def judge(function, namespace):
    result = function.body[-1].value
    if not isinstance(result, ast.Call):
        namespace[function.name]()
        return {}
    callee = eval(ast.unparse(result.func), namespace)
    signature = signature_of(callee)
    if signature is None:
        return {}
    keywords = {word.arg: ast.unparse(word.value) for word in result.keywords}
    bound = signature.bind(*map(ast.unparse, result.args), **keywords)
    return {value: name for name, value in bound.arguments.items() if isinstance(value, str)}


def signature_of(callee):
    try:
        if inspect.isclass(callee) and "_variable_call" in vars(callee):
            return inspect.signature(callee._variable_call)
        if inspect.isclass(callee) and inspect.isfunction(callee.__init__):
            parameters = list(inspect.signature(callee.__init__).parameters.values())
            is_bound = parameters[0].kind != inspect.Parameter.VAR_POSITIONAL
            return inspect.Signature(parameters[is_bound:])
        return inspect.signature(callee)
    except (TypeError, ValueError):
        return None


def main(paths):
    warnings.simplefilter("ignore")
    cases, outcomes = [], {}
    for path in paths:
        with open(path, encoding="utf-8") as file:
            tree = ast.parse(file.read())
        namespace = {"__name__": "walk"}
        exec(compile(tree, path, "exec"), namespace)
        for function in tree.body:
            if isinstance(function, ast.FunctionDef) and function.name.startswith("case_"):
                cases.append((function, namespace))
    # The Estimator's bridge switches Keras for the process, which would hide a wrong entry.
    for function, namespace in sorted(cases, key=lambda case: "estimator(" in ast.unparse(case[0])):
        try:
            outcomes[function.name] = judge(function, namespace)
        except Exception as error:
            outcomes[function.name] = repr(error)
    json.dump(outcomes, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1:])
