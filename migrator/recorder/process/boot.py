"""The script that starts the recorder: `python boot.py embedded|installed [JOB_FILE]`."""

import importlib
import importlib.util
import os
import sys

PACKAGE = "_migrator_recorder"


def main() -> None:
    # Loaded by path, so that neither our folder nor our site-packages can shadow the user's.
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]
    top = os.path.join(os.path.dirname(os.path.dirname(here)), "__init__.py")
    spec = importlib.util.spec_from_file_location(PACKAGE, top)
    assert spec is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    importlib.import_module(PACKAGE + ".recorder.process.server").main(sys.argv[1:])


if __name__ == "__main__":
    main()
