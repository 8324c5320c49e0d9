"""`python tests/keras/record_originals.py`: runs the claims on the real releases of Keras.

It renews what they gave, and the models that they saved, under `cases/keras_releases`.
"""

import shutil
import subprocess
from pathlib import Path

from migrator.verify.baseline.environment import ensure_keras_baseline

CASES = Path(__file__).parents[1] / "cases" / "keras_releases"

for release in ("2.2.4", "2.3.1"):
    folder = CASES / release
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    python = ensure_keras_baseline(release, print)
    subprocess.run(
        [python, "-B", "claims.py", release, folder / "gave.json"], cwd=CASES, check=True
    )
    for name in ("again.model", "plain.weights"):
        (folder / name).unlink()
