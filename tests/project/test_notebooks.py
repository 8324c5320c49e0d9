import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

IMPORT = "import tensorflow as tf"
SET_UP = f"{IMPORT}\ntf.compat.v1.disable_v2_behavior()"


def notebook(*sources, language="python"):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["`tf.log(x)` in €"]}]
    for source in sources:
        output = {"output_type": "stream", "name": "stdout", "text": ["tf.log(x) é\n"]}
        cell = {"cell_type": "code", "execution_count": 1, "metadata": {"source": 1.50}}
        cells.append({**cell, "outputs": [output], "source": source.splitlines(keepends=True)})
    metadata = {"kernelspec": {"language": language}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 2}


@pytest.fixture
def migrate(cli, write):
    """Gives the new sources of the code cells, and the notebook's entry in the report."""

    def run(*sources, **options):
        write({"src/n.ipynb": json.dumps(notebook(*sources, **options), indent=1)})
        report = cli("src", "dst", "--json", "-").files["n.ipynb"]
        cells = json.loads(Path("dst/n.ipynb").read_text())["cells"][1:]
        return ["".join(cell["source"]) for cell in cells], report

    return run


def with_string_sources(document):
    cells = [{**cell, "source": "".join(cell["source"])} for cell in document["cells"]]
    return {**document, "cells": cells}


LAYOUTS = {
    "jupyter": lambda d: (json.dumps(d, indent=1, ensure_ascii=False) + "\n").encode(),
    "colab": lambda d: json.dumps(d, indent=2).replace("<", r"\u003c", 1).encode(),
    "compact": lambda d: json.dumps(d, separators=(",", ":")).encode(),
    "tabs-sorted": lambda d: json.dumps(d, indent="\t", sort_keys=True).encode(),
    "bom-crlf": lambda d: json.dumps(d, indent=1).replace("\n", "\r\n").encode("utf-8-sig"),
    "strings": lambda d: json.dumps(with_string_sources(d), indent=1).encode(),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_only_the_code_changes(cli, layout):
    before = notebook(IMPORT, "", "small = 1 < 2\ny = tf.log(2.0)  # é\n\ny")
    after = notebook(SET_UP, "", "small = 1 < 2\ny = tf.math.log(2.0)  # é\n\ny")
    assert cli("-", stdin=layout(before)).stdout == layout(after)


@pytest.mark.parametrize(
    "cell",
    [
        "%matplotlib inline\ntf.log(2.0)",
        "!pip show \\\n    tensorflow > /dev/null\ntf.log(2.0)",
        "!echo it's (\ntf.log(2.0)",
        "files = !ls\na, b = %who_ls\ntf.log(2.0)",
        "%%time\ntf.log(2.0)",
        "\n%%capture out\n!ls\ntf.log(2.0)\n",
        "for _ in range(2):\n    !echo tick\n    %time tf.log(2.0)",
        "%timeit -n 10 -r3 tf.log(2.0)",
        "y = %time tf.log(2.0)",
        "%%timeit -n 3 y = tf.log(2.0)\ntf.log(y)",
        "%prun -s cumulative tf.log(2.0)",
        "%lprun -f f f(tf.log(2.0))",
        "%debug tf.log(2.0)",
        "%time for _ in range(2): tf.log(2.0)",
        "len?\n??len\ntf.log(2.0)",
        "pip install numpy\ntf.log(2.0)",
        "ls = 3\ncd -= tf.log(2.0)",
        "y = (tf.log(2.0)\n     % 4\n     != 1)",
        "y = 7 \\\n  %tf.log(2.0)",
        's = """\n%time x\n!x\n"""\ntf.log(2.0)',
        "  y = tf.log(2.0)\n  y",
        "!ls\r\ny = tf.log(2.0)\r\ny",
        "from __future__ import division\nawait f(tf.log(2.0))",
    ],
)
def test_code_among_magics_is_migrated(migrate, cell):
    sources, report = migrate(IMPORT, cell)
    assert (sources, report["findings"]) == ([SET_UP, cell.replace("tf.log", "tf.math.log")], [])


def test_a_session_opened_in_one_cell_is_known_in_the_next(migrate, cli):
    sources, report = migrate(
        f"%tensorflow_version 1.x\n{IMPORT}",
        "%%bash\necho tf.Session",
        "x = tf.placeholder(tf.float32)\nsess = tf.Session()",
        "%%time\nsess.run(tf.log(x), {x: 1})",
    )
    assert sources[0] == SET_UP
    assert sources[1] == "%%bash\necho tf.Session"
    assert sources[3] == "%%time\nsess.run(tf.math.log(x), {x: 1})"
    assert (5, 2, 2) in {(c["cell"], c["line"], c["new_line"]) for c in report["changes"]}
    assert cli("dst", "--check").status == 0


def test_the_version_magic_leaves_a_block_valid(migrate):
    guarded = "try:\n  %tensorflow_version 1.x\nexcept Exception:\n  pass"
    assert migrate(guarded)[0] == [guarded.replace("%tensorflow_version 1.x", "pass")]


@pytest.mark.parametrize(
    ("cell", "line", "message"),
    [
        ("%%time\n!ls \\\n -l\nprint 'x'", 4, "Python 2"),
        ("%%px\ny = tf.log(2.0)", 2, "inside a magic"),
        ("x = 1\n%own_magic tf.log(2.0)", 2, "inside a magic"),
        ("x = 1\n!pip install tensorflow-gpu==1.15", 2, "installs TensorFlow 1"),
        (f"%%writefile model.py\n{IMPORT}", 2, "inside a magic"),
        ("%%time\n!ls \\\n -l\ntf.contrib.no_such_thing()", 4, "contrib"),
    ],
)
def test_findings_name_the_cell_and_the_rest_is_migrated(migrate, cli, cell, line, message):
    sources, report = migrate(IMPORT, "tf.log(2.0)", cell)
    (finding,) = report["findings"]
    assert (finding["cell"], finding["line"], sources[1]) == (4, line, "tf.math.log(2.0)")
    assert message in finding["message"]
    assert f"src/n.ipynb:{line}: cell 4: " in cli("src", "--check").out


def test_tensorflow_2_and_other_languages_are_left_alone(migrate):
    modern = [f"%tensorflow_version 2.x\n{IMPORT}", "v = tf.Variable(1.0)\nv.assign_add(1).numpy()"]
    for report in (migrate(*modern)[1], migrate(IMPORT, "tf.log(2)", language="R")[1]):
        assert (report["status"], report["findings"]) == ("unchanged", [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"cells": [\n<<<<<<< HEAD', "n.ipynb:3: is not valid JSON"),
        ('{"worksheets": []}', "format 3"),
        ("[]", "is not a notebook"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "cell 1 is not text"),
        ('{"cells": [{"cell_type": "Code", "source": "x"}]}', "cell 1 has the type 'Code'"),
    ],
)
def test_a_broken_notebook_is_copied_with_its_cause(cli, write, content, message):
    write({"src/n.ipynb": content})
    assert message in cli("src", "dst").out
    assert Path("dst/n.ipynb").read_text() == content


RUN_IN_IPYTHON = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"])).raise_error()
"""


@pytest.mark.parametrize(("name", "output"), [("price_totals", "[7]\n"), ("step_counter", "\n2\n")])
def test_migrated_notebooks_execute(cli, workspace, name, output):
    assert cli(Path(__file__).parent / "notebooks" / f"{name}.ipynb", "n.ipynb").status == 0
    done = subprocess.run(
        [sys.executable, "-c", RUN_IN_IPYTHON, "n.ipynb"],
        capture_output=True,
        text=True,
        env={**os.environ, "IPYTHONDIR": str(workspace)},
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert output in done.stdout
