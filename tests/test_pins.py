"""A class whose tests all need a graph is pinned in one line, which reaches no other test."""

import re
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).parent / "cases" / "pins"


def test_pinned_classes_pass(cli):
    assert cli(CASES, "out", "--from", "tf1").status == 0
    text = Path("out/classes_test.py").read_text() + Path("out/shared_cases.py").read_text()
    assert set(re.findall(r"@_tf1_graph_mode_class\(\)\nclass (\w+)", text)) == {
        *("FedTest", "FedMixin", "ParametersTest", "ClassParametersTest", "WorldTest", "TestPlain"),
        "FeedBenchmark",
    }
    assert re.findall(r"@_tf1_graph_mode\(\)\n +def (\w+)", text) == ["test_fed", "test_fed_again"]
    assert '@_tf1_graph_mode_class(except_for=["test_eager"])\nclass MostlyFedTest' in text
    assert cli("out", "--check").status == 0
    command = [sys.executable, "-m", "pytest", "-q", "-k", "not test_session", "out"]
    report = subprocess.run(command, capture_output=True, text=True).stdout
    assert re.search(r"^29 passed, \d+ deselected, 1 xfailed", report, re.MULTILINE), report
