"""Builds an environment with the real TensorFlow 1.15, in the user's cache."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from migrator.storage.cache import cache_folder
from migrator.verify.baseline.confinement import confine, confined_variables, site_packages
from migrator.verify.model import VerifyError

# Later protobufs refuse 1.15's generated code, and h5py 3 breaks its Keras.
REQUIREMENTS = ("tensorflow==1.15.5", "protobuf<3.21", "h5py<3", "pytest<8")
_RATTLER = "py-rattler>=0.28,<0.31"
_FINISHED = "migrator-baseline.txt"  # Written last, so that a half-built one is never used.
_CONFINED = "migrator-confined.txt"
# These outrank a settings file that `PIP_CONFIG_FILE` names.
_INTO_THE_BASELINE = ("--no-user", "--target=", "--prefix=", "--root=")
_WHAT_TO_INSTALL = (
    "Install one of micromamba, conda, uv or Python 3.7, and run this again. "
    "TensorFlow 1.15 was only built for x86-64; elsewhere, use the emulated TensorFlow 1"
)


@dataclass(frozen=True)
class _Recipe:
    tool: str
    create: list[str]


def ensure_baseline(say: Callable[[str], None]) -> Path:
    """The environment's Python, built first if it is not there. `say` gets each step."""
    folder = cache_folder() / "baseline"
    with FileLock(folder.with_suffix(".lock")):
        if _is_built(folder):
            if not (folder / _CONFINED).exists():
                # It may lack what pip found in the user site. What the user added to it stays.
                say(f"Shutting your own packages out of {folder}")
                if failure := _install(folder):
                    raise VerifyError(f"cannot complete the baseline: {failure}")
            return _python_in(folder)
        failures = []
        for recipe in _recipes(folder):
            say(f"Building TensorFlow 1.15.5 with {recipe.tool} in {folder}")
            if failure := _build(recipe, folder):
                failures.append(failure)
                shutil.rmtree(folder, ignore_errors=True)
            else:
                return _python_in(folder)
    cause = "\n".join(failures) or "found nothing that can provide Python 3.7."
    raise VerifyError(f"cannot build the baseline: {cause}\n{_WHAT_TO_INSTALL}")


def ensure_keras_baseline(release: str, say: Callable[[str], None]) -> Path:
    """The same with standalone Keras, in a small environment that borrows the first's packages."""
    baseline = ensure_baseline(say)
    home = cache_folder()
    folder = home / f"baseline-keras-{release}"
    with FileLock(home / f"{folder.name}.lock"):
        if not ((folder / _FINISHED).exists() and _python_in(folder).exists()):
            say(f"Adding Keras {release} to it in {folder}")
            if failure := _build_beside(baseline, home / "baseline", folder, release):
                shutil.rmtree(folder, ignore_errors=True)
                raise VerifyError(f"cannot add Keras {release} to the baseline: {failure}")
    return _python_in(folder)


def _build_beside(baseline: Path, lender: Path, folder: Path, release: str) -> str | None:
    shutil.rmtree(folder, ignore_errors=True)
    if failure := _run([str(baseline), "-I", "-m", "venv", "--without-pip", str(folder)]):
        return failure
    # As a site folder, so that the files of settings in it count.
    borrowing = f"import site; site.addsitedir({str(site_packages(lender))!a})\n"
    try:
        (site_packages(folder) / "migrator-borrowed.pth").write_text(borrowing, encoding="ascii")
    except OSError as error:
        return f"{error.filename}: {error.strerror}"
    # PyYAML 6 breaks `model_from_yaml`.
    return _install(folder, (f"keras=={release}", "pyyaml<6"), "keras")


def _is_built(folder: Path) -> bool:
    with suppress(OSError):
        finished = (folder / _FINISHED).read_text(encoding="utf-8").split()
        return finished == list(REQUIREMENTS) and _python_in(folder).exists()
    return False


def _recipes(folder: Path) -> Iterator[_Recipe]:
    for tool in ("micromamba", "mamba", "conda"):
        if program := shutil.which(tool):
            where = ["--prefix", str(folder), "--override-channels", "--channel", "conda-forge"]
            yield _Recipe(tool, [program, "create", "--yes", *where, "python=3.7", "pip"])
    if program := shutil.which("uv"):
        options = ["--no-project", "--seed", "--python", "3.7"]
        yield _Recipe("uv", [program, "venv", *options, str(folder)])
        # That needs a Python 3.7 on the machine: recent versions of uv cannot download one.
        options = ["--no-project", "--isolated", "--python", sys.executable, "--with", _RATTLER]
        script = ["python", "-P", str(Path(__file__).with_name("conda_python.py")), str(folder)]
        yield _Recipe("uv and conda-forge", [program, "run", *options, *script])
    if program := shutil.which("python3.7"):
        yield _Recipe("python3.7", [program, "-m", "venv", str(folder)])


def _python_in(folder: Path) -> Path:
    on_windows = (folder / "python.exe", folder / "Scripts" / "python.exe")
    return next((path for path in on_windows if path.exists()), folder / "bin" / "python")


def _build(recipe: _Recipe, folder: Path) -> str | None:
    """Says what failed, if anything did."""
    shutil.rmtree(folder, ignore_errors=True)
    return _run(recipe.create) or _install(folder)


def _install(folder: Path, more: tuple[str, ...] = (), package: str = "tensorflow") -> str | None:
    requirements = (*REQUIREMENTS, *more)
    try:
        confine(folder)
    except OSError as error:
        return f"{error.filename}: {error.strerror}"
    python = [str(_python_in(folder)), "-I"]
    options = ["--prefer-binary", *_INTO_THE_BASELINE]
    failure = _run([*python, "-m", "pip", "install", *options, *requirements])
    failure = failure or _run([*python, "-c", f"import {package}"])
    if not failure:
        (folder / _CONFINED).touch()
        (folder / _FINISHED).write_text("\n".join(requirements), encoding="utf-8")
    return failure


def _run(command: list[str]) -> str | None:
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=confined_variables(),
            text=True,
            errors="replace",
        )
    except OSError as error:
        return f"`{shlex.join(command)}` could not start: {error.strerror}"
    last_lines = "\n".join(f"    {line}" for line in done.stdout.strip().splitlines()[-6:])
    return f"`{shlex.join(command)}` failed:\n{last_lines}" if done.returncode else None
