"""Which versions of other packages can live with the TensorFlow that migrated code runs on."""

from migrator.tables import store
from migrator.tables.overrides import estimator

_OLDEST = "2.16"
_MAJOR, _MINOR = map(int, store.versions()["tensorflow"].split(".")[:2])
RELEASE = f"{_MAJOR}.{_MINOR}"
EXACT = f"=={RELEASE}.*"
# Migrated code may use private names, which a later release is free to move.
SUPPORTED = f">={_OLDEST},<{_MAJOR}.{_MINOR + 1}"

TENSORFLOW = frozenset(
    {"tensorflow", "tensorflow-cpu", "tensorflow-gpu", "tensorflow-macos"}
    | {"tf-nightly", "tf-nightly-gpu"}
)
# These belong to TensorFlow's pin, and are rewritten with it.
COMPANIONS = {
    "tensorboard": f">={_OLDEST}",
    estimator.PACKAGE: f"=={estimator.RELEASE}",
    "tensorflow-probability": f">={store.versions()['tensorflow_probability']}",
    "tf-keras": f">={_OLDEST}",
    "tf-slim": f">={store.versions()['tf_slim']}",
}
# What a package imports without requiring it.
IMPLIED = {"tensorflow-probability": "tf-keras"}
# From TensorFlow's own metadata.
REQUIRED = {
    "absl-py": ">=1.0.0",
    "astunparse": ">=1.6.0",
    "flatbuffers": ">=25.9.23",
    "gast": "!=0.5.0,!=0.5.1,!=0.5.2,>=0.2.1",
    "grpcio": ">=1.24.3,<2.0",
    "h5py": ">=3.11.0,<3.15.0",
    "keras": ">=3.12.0",
    "ml-dtypes": ">=0.5.1,<1.0.0",
    "numpy": ">=1.26.0",
    "protobuf": ">=6.31.1,<8.0.0",
    "python": ">=3.10",
    "requests": ">=2.21.0,<3",
    "six": ">=1.12.0",
    "termcolor": ">=1.1.0",
    "typing-extensions": ">=3.6.6",
    "wrapt": ">=1.11.0",
}
# The first releases with wheels for that Python.
BUILT = {
    "matplotlib": ">=3.5.0",
    "pandas": ">=1.3.3",
    "pillow": ">=8.3.2",
    "scikit-learn": ">=1.0.2",
    "scipy": ">=1.7.2",
}
# Parts of an old TensorFlow, which a frozen environment lists beside it.
OLD_PARTS = frozenset({"tensorflow-base", "tensorflow-tensorboard", "tb-nightly"})
# Built on TensorFlow 1 below these versions.
ADD_ONS = {
    "dm-sonnet": ">=2",
    "tensorflow-serving-api": f">={_OLDEST}",
    "tensorflow-text": f">={_OLDEST}",
}
