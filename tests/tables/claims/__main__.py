"""`python claims JOBS.json RESULTS.json`: builds each case in a graph, and says what it gave.

A job is the source of a module with a function `case`, and whether to run what that builds.
"""

import json
import os
import sys
import tempfile
import types
import warnings
from collections.abc import Mapping
from pathlib import Path

import generated
import inputs
import numpy as np
import tensorflow.compat.v1 as v1
from tensorflow.python.data.ops.dataset_ops import DatasetV2

ELEMENTS = 12


def plain(value):
    """`value` as JSON, with the kinds of its containers."""
    if isinstance(value, generated.Rounds):
        return {"rounds": [plain(each) for each in value.outcomes]}
    if isinstance(value, (np.ndarray, np.generic)):
        array = np.asarray(value)
        if array.dtype.kind in "OS":
            return {"texts": repr(array.tolist())}
        numbers = np.stack([array.real, array.imag]) if array.dtype.kind == "c" else array
        listed = numbers.astype(float).ravel().tolist()
        return {"dtype": array.dtype.name, "shape": array.shape, "numbers": listed}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return {"list" if isinstance(value, list) else "tuple": [plain(item) for item in value]}
    if isinstance(value, v1.TensorShape):
        # With inputs of unknown rank, the two versions' own shape functions differ.
        is_known = inputs.state["rank_is_known"] and value.ndims is not None
        return {"static": value.as_list() if is_known else None}
    return repr(value)


def evaluate(leaf, session):
    if isinstance(leaf, DatasetV2):
        iterator = v1.data.make_initializable_iterator(leaf.take(ELEMENTS))
        element, elements = iterator.get_next(), []
        session.run(iterator.initializer)
        try:
            while True:
                elements.append(session.run(element))
        except v1.errors.OpError as end:
            return [v1.data.get_output_shapes(leaf), elements, type(end).__name__]
    if isinstance(leaf, (v1.Tensor, v1.SparseTensor, v1.Operation)) or hasattr(leaf, "assign"):
        try:
            return [getattr(leaf, "shape", None), session.run(leaf)]
        except v1.errors.OpError as error:
            return type(error).__name__
    return leaf


def outcome(case, is_run):
    with tempfile.TemporaryDirectory() as folder, v1.Graph().as_default() as graph:
        os.chdir(folder)
        result = case()
        leaves = v1.nest.flatten(result, expand_composites=False)
        parts = [
            getattr(leaf, "values", leaf) if hasattr(leaf, "indices") else leaf for leaf in leaves
        ]
        names = [part.name for part in parts if hasattr(part, "graph")]
        names += [variable.name for variable in v1.global_variables()]
        if not is_run:
            return {"names": names}
        with v1.Session(graph=graph, config=inputs.CONFIG) as session:
            starts = [each.initializer for each in v1.global_variables()]
            for start in starts + v1.get_collection(v1.GraphKeys.TABLE_INITIALIZERS):
                session.run(start)
            values = [evaluate(leaf, session) for leaf in leaves]
        return {"names": names, "value": plain(v1.nest.pack_sequence_as(result, values))}


def outcomes(source, is_run):
    """With inputs of known rank and, if the case has any and is run, of unknown rank."""
    found = []
    inputs.state["has_input"] = False
    for is_known in (True, False):
        inputs.state["rank_is_known"] = is_known
        try:
            sys.modules["case"] = types.ModuleType("case")  # So that its classes can be pickled.
            scope = vars(sys.modules["case"])
            scope.update({**vars(inputs), **vars(generated)}, __name__="case")
            exec(source, scope)
            found.append(outcome(scope["case"], is_run))
        except Exception as error:
            found.append({"error": f"{type(error).__name__}: {error}"[:300]})
        if not (is_run and inputs.state["has_input"]):
            break
    return found


warnings.simplefilter("ignore")
v1.logging.set_verbosity(v1.logging.FATAL)
v1.disable_v2_behavior()
jobs, results = map(Path, sys.argv[1:])
results.write_text(json.dumps([outcomes(*job) for job in json.loads(jobs.read_text())]))
