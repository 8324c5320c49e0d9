"""Lists the helpers that the codemod can write into a project, and those that are timed."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from migrator.runtime import definitions

WORKLOADS = Path(__file__).with_name("workloads")
KERAS_WORKLOADS = Path(__file__).with_name("keras_workloads")
_SWITCHES = ("_graph_mode", "_disable_v2_behavior", "_enabled_features")
_DEFINED = re.compile(r"(?m)^(?:def |class )?_tf1(_\w+)(?:[(:]| = )")


def defined_in(source: str) -> set[str]:
    """The names, as in the overrides: `_HParams`."""
    return set(_DEFINED.findall(source))


def all_helpers() -> set[str]:
    """Those that take the place of something on 1.15.5: no switches, none for its neighbours."""
    names = defined_under(definitions.FOLDER)
    return {
        name
        for name in names
        if not name.startswith((*_SWITCHES, "_py2_", "_lib_", "_scipy_", "_tfp_", "_native_"))
    }


def migrate_keras_workloads(destination: Path, release: str) -> Path:
    """Returns the originals, in a project that asks for that release of standalone Keras."""
    originals = destination.with_name(f"{destination.name}_originals")
    shutil.copytree(KERAS_WORKLOADS, originals)
    (originals / "requirements.txt").write_text(f"keras=={release}.*\n", encoding="utf-8")
    migrate_workloads(destination, originals)
    return originals


def migrate_workloads(destination: Path, originals: Path = WORKLOADS) -> set[str]:
    """Migrates the workloads with default settings. Returns the helpers that they then use."""
    command = [sys.executable, "-m", "migrator", str(originals), str(destination)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"the workloads do not migrate cleanly:\n{done.stdout}{done.stderr}")
    return defined_under(destination)


def defined_under(*folders: Path) -> set[str]:
    texts = (path.read_text(encoding="utf-8") for each in folders for path in each.rglob("*.py"))
    return set().union(*map(defined_in, texts))
