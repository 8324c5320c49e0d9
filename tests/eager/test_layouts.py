"""A test file as people save it is converted and pinned as a clean one is."""

import ast
import re
from pathlib import Path

import pytest
from driver import migrate

from migrator.model.results import Status

CASES = Path(__file__).parents[1] / "cases"
SAMPLES = [
    *(
        path
        for path in sorted(CASES.glob("eager-*/*.before.py"))
        if not path.name.startswith(("blocks", "inline", "layouts"))
    ),
    CASES / "traps/plain_arithmetic_test.py",
    CASES / "traps/stateful_ops_test.py",
    CASES / "modes/fixtures_test.py",
    CASES / "graph-mode/places.before.py",
    CASES / "import-time-graph/test_module.before.py",
]


def with_tabs(text):
    unit = re.search(r"(?m)^ +", text).group()
    return re.sub(f"(?m)^({unit})+", lambda m: "\t" * (len(m.group()) // len(unit)), text)


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "tabs": with_tabs,
    "no last newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "blank lines": lambda text: text.replace("\n", "\n\n"),
    "form feeds": lambda text: re.sub(r"(?m)^(class |\s+with )", "\f\\1", text),
    "comments": lambda text: re.sub(r"(?m)(?<=.)$", "  # é: note\n# margin", text),
}


def converted(text):
    result = migrate(text, "sample_test.py", eager=True, try_bold=True, written_for="tf1")
    assert result.status is Status.CHANGED, result.findings
    return result.after


@pytest.mark.parametrize("form", FORMS)
def test_same_code(form):
    for path in SAMPLES:
        clean = path.read_text()
        saved = FORMS[form](clean)
        after = converted(saved)
        # The docstring of a helper is indented as its file is.
        code = [
            re.sub(r"\\n(\\t| )+", "", ast.dump(ast.parse(each)))
            for each in (after, converted(clean))
        ]
        assert code[0] == code[1], path
        # A helper or an arm that goes takes its comments along.
        if "def _tf1_" not in saved and "executing_eagerly" not in saved:
            assert after.count("é: note") >= saved.count("é: note"), path
        if "\r" in saved:
            assert len(set(re.findall(r"\r\n|\r|\n", after))) == 1, path
