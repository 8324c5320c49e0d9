"""Which versions of other packages can live with the TensorFlow that migrated code runs on."""

from migrator.knowledge import store
from migrator.knowledge.overrides import estimator

_OLDEST = "2.16"
_MAJOR, _MINOR = map(int, store.versions()["tensorflow"].split(".")[:2])
RELEASE = f"{_MAJOR}.{_MINOR}"
EXACT = f"=={RELEASE}.*"
# Migrated code may use private names, which a later release is free to move.
SUPPORTED = f">={_OLDEST},<{_MAJOR}.{_MINOR + 1}"

PYTHONS = ("3.10", "3.11", "3.12", "3.13", "3.14")  # Those that it has wheels for.
CONDA_PYTHON = "3.11"  # conda's builds of it lag behind.

CUDA_EXTRA = "and-cuda"
GPU_BUILDS = frozenset({"tensorflow-gpu", "tf-nightly-gpu", "nvidia-tensorflow"})
CPU_BUILD = "tensorflow-cpu"
# All install the same files. Only the first and the CPU build are still released.
TENSORFLOW = frozenset(
    {"tensorflow", CPU_BUILD, *GPU_BUILDS, "tf-nightly", "tf-nightly-cpu", "tensorflow-macos"}
    | {"intel-tensorflow", "tensorflow-eigen", "tensorflow-mkl"}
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
# These require `tensorflow` by that name, which pip then installs over any other build.
NEED_PLAIN_BUILD = frozenset(
    {"tf-keras", "tensorflow-hub", "tensorflow-serving-api", "tensorflow-text", *IMPLIED}
)
# conda has the others in older releases only.
ON_CONDA = frozenset({"tensorflow", "tensorboard", "tf-keras"})
# From the metadata of each.
REQUIRED = {
    "tensorflow": {
        "absl-py": ">=1.0.0",
        "astunparse": ">=1.6.0",
        "flatbuffers": ">=25.9.23",
        "gast": ">=0.2.1,!=0.5.0,!=0.5.1,!=0.5.2",
        "google-pasta": ">=0.1.1",
        "grpcio": ">=1.24.3,<2.0",
        "h5py": ">=3.11.0,<3.15.0",
        "keras": ">=3.12.0",
        "libclang": ">=13.0.0",
        "ml-dtypes": ">=0.5.1,<1.0.0",
        "numpy": ">=1.26.0",
        "opt-einsum": ">=2.3.2",
        "protobuf": ">=6.31.1,<8.0.0",
        "requests": ">=2.21.0,<3",
        "six": ">=1.12.0",
        "termcolor": ">=1.1.0",
        "typing-extensions": ">=3.6.6",
        "wrapt": ">=1.11.0",
    },
    "tensorboard": {
        "grpcio": ">=1.74.0,<2.0",
        "markdown": ">=2.6.8",
        "setuptools": ">=41.0.0",
        "tensorboard-data-server": ">=0.7.0,<0.8.0",
        "werkzeug": ">=1.0.1",
    },
    "tensorflow-probability": {"cloudpickle": ">=1.3", "gast": ">=0.3.2"},
}
# What their requirements require in turn, or the first release that installs on these Pythons.
REQUIRED_IN_TURN = {
    "grpcio": ">=1.41.0",
    "typing-extensions": ">=4.12",
    "wheel": ">=0.23.0",
    "wrapt": ">=1.14.0",
}
# A newer release of these may change results or refuse stored data, so a person takes that step.
BREAKING = frozenset({"h5py", "keras", "numpy", "protobuf", "werkzeug"})
# The first releases that have wheels for the oldest of these Pythons, and admit that NumPy.
BUILT = {
    "matplotlib": ">=3.5.0",
    "numba": ">=0.58.1",
    "opencv-contrib-python": ">=4.5.4.60",
    "opencv-python": ">=4.5.4.60",
    "opencv-python-headless": ">=4.5.4.60",
    "pandas": ">=1.3.4",
    "pillow": ">=8.3.2",
    "scikit-image": ">=0.19.0",
    "scikit-learn": ">=1.0.2",
    "scipy": ">=1.10.0",
}
# Built on TensorFlow 1 below these versions.
ADD_ONS = {
    "dm-sonnet": ">=2",
    "tensorflow-serving-api": f">={_OLDEST}",
    "tensorflow-text": f">={_OLDEST}",
}
# Builds for other hardware, which their makers release on schedules of their own.
OTHER_HARDWARE = frozenset({"tensorflow-directml", "tensorflow-rocm"})
# Parts of an old TensorFlow, which a frozen environment lists beside it.
OLD_PARTS = frozenset(
    {"-tflow-select", "keras-base", "tb-nightly", "tensorflow-base", "tensorflow-gpu-base"}
    | {"tensorflow-tensorboard", "tf-estimator-nightly"}
)
# conda's packages for a GPU, and the versions that TensorFlow can use.
CUDA = {
    "cuda": ">=12",
    "cuda-nvcc": ">=12",
    "cuda-toolkit": ">=12",
    "cuda-version": ">=12",
    "cudatoolkit": ">=12",
    "cudatoolkit-dev": ">=12",
    "cudnn": ">=9",
    "cupti": ">=12",
    "keras-gpu": ">=3",
    "nccl": ">=2.19",
}
OTHER_CUDA_USERS = frozenset({"cupy", "faiss-gpu", "jaxlib", "mxnet-gpu", "numba", "pytorch"})
