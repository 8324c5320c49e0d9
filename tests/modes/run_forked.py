"""Runs `main.py` in each folder that standard input names, and answers with what it printed.

Each run is forked from a process that has imported TensorFlow and run nothing.
"""

import json
import os
import runpy
import sys
import traceback
from pathlib import Path

import tensorflow  # noqa: F401

for line in sys.stdin:
    folder = Path(line.rstrip("\n"))
    if os.fork() == 0:
        os.chdir(folder)
        for number, name in ((1, "out.txt"), (2, "err.txt")):
            os.dup2(os.open(name, os.O_WRONLY | os.O_CREAT), number)
        sys.path[0], sys.argv = str(folder), [str(folder / "main.py")]
        try:
            runpy.run_path(sys.argv[0], run_name="__main__")
        except SystemExit:
            pass
        except BaseException:
            traceback.print_exc(file=sys.stdout)
        sys.stdout.flush()
        os._exit(0)
    os.wait()
    print(json.dumps([(folder / name).read_text() for name in ("out.txt", "err.txt")]), flush=True)
