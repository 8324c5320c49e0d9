"""An interrupted `verify` and its rerun, on trees whose sides have different dependencies."""

import json
import os
import subprocess
import sys
from pathlib import Path

SOURCE = """\
import os, signal, time
import abacus

def test_it():
    with open(os.environ["LOG"], "a") as log:
        log.write("{name} ")
    if "{name}" == "last" and abacus.__version__ == "2.0" and os.path.exists(os.environ["STOP"]):
        os.kill(int(open(os.environ["STOP"]).read()), signal.SIGTERM)
        time.sleep(60)
    assert abacus.{name} < 9
"""


def test_a_rerun_goes_on_from_the_verdicts_that_were_reached(write, workspace):
    for side in ("old", "new"):
        # The longest file goes first.
        write({f"{side}/{n}_test.py": SOURCE.format(name=n) for n in ("leading", "edited", "last")})
    library = "__version__ = '{0}.0'\nleading = {0}\nedited = last = 0\n"
    write({f"lib-{version}/abacus.py": library.format(version) for version in (1, 2)})
    variables = {"LOG": str(workspace / "log"), "STOP": str(workspace / "stop")}
    variables["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parents[2]), "lib-2"])

    def verify(stop):
        write({"log": ""})
        command = [sys.executable, "-m", "migrator", "verify", "old", "new", "-n1", "--json=-"]
        command += ["--device=cpu", "--baseline-env", "PYTHONPATH=lib-1"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=os.environ | variables, **pipes) as process:
            write({"stop": str(process.pid)}) if stop else Path("stop").unlink()
            report, summary = process.communicate(timeout=200)
        return process.returncode, json.loads(report), summary

    status, report, summary = verify(stop=True)
    assert (status, report["interrupted"], "after 2 of 3 files" in summary) == (130, True, True)
    assert [test["verdict"] for test in report["tests"]] == ["equivalent", "different"]
    assert report["tests"][1]["packages"] == [{"name": "abacus", "old": "1.0", "new": "2.0"}]
    assert "imported at different versions: abacus 1.0 and 2.0" in summary

    write({"new/edited_test.py": "def test_other():\n    pass\n"})
    status, again, _ = verify(stop=False)
    assert (status, again["interrupted"], again["resumed"]) == (1, False, 1)
    assert [test["verdict"] for test in again["tests"]] == ["missing", "equivalent", "different"]
    assert again["tests"][2] == report["tests"][1]
    assert set(Path("log").read_text().split()) == {"last"}
    write({"stop": ""})
    assert verify(stop=False)[1]["resumed"] == 0
