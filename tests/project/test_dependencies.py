"""Dependency files follow the code. In each case, `old` is a file and `new` what it becomes."""

import ast
import random
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from benchmarks.dependencies.cases import load_cases
from migrator.project.dependencies import versions
from migrator.project.dependencies.formats import read_document
from migrator.project.dependencies.model import DependencyError
from migrator.project.dependencies.plan import plan_file
from migrator.project.dependencies.plan.draft import Company

KERAS = "import tensorflow as tf\n\n\ndef head(x):\n    return tf.layers.dense(x, 1)\n"
SLIM = KERAS + "\n\ndef flat(x):\n    return tf.contrib.layers.flatten(x)\n"
TF2 = "import tensorflow as tf\n\n\ndef noise():\n    return tf.random.Generator.from_seed(1)\n"
CASES = {
    "pins": (
        "requirements.txt",
        "# ours\n-r base.txt\nTensorFlow == 1.15.5  # why\ntensorboard==1.15\ntqdm",
        "# ours\n-r base.txt\nTensorFlow == 2.22.*  # why\ntf-keras>=2.16\ntf-slim>=1.1.0\n"
        "tensorboard>=2.16\ntqdm",
    ),
    "gpu and markers": (
        "requirements/train.txt",
        "tensorflow-gpu>=1.12,<2 ; os_name == 'posix'\ntensorflow>=1.12; os_name == 'nt'\n"
        "tf_slim\n",
        "tensorflow[and-cuda]>=2.16,<2.23 ; os_name == 'posix'\ntf-keras>=2.16\n"
        "tensorflow>=2.16,<2.23; os_name == 'nt'\ntf_slim\n",
    ),
    "no tensorflow": (
        "requirements.txt",
        "numpy\n",
        "numpy\ntensorflow>=2.16,<2.23\ntf-keras>=2.16\ntf-slim>=1.1.0\n",
    ),
    "setup.py through a variable": (
        "setup.py",
        "NEEDS = [\n    'tensorflow<2',  # old\n    'six',\n]\n"
        "setup(keywords=['tensorflow'], install_requires=NEEDS + ['tqdm'])\n",
        "NEEDS = [\n    'tensorflow>=2.16,<2.23',  # old\n    'tf-keras>=2.16',\n"
        "    'tf-slim>=1.1.0',\n    'six',\n]\n"
        "setup(keywords=['tensorflow'], install_requires=NEEDS + ['tqdm'])\n",
    ),
    "setup.py with extras": (
        "setup.py",
        'setup(install_requires=["tf-slim"], extras_require={\n'
        '  "cpu": ["tensorflow>=1.8"],\n  "gpu": [\n    "tensorflow-gpu"  # last\n  ]})\n',
        'setup(install_requires=["tf-slim"], extras_require={\n'
        '  "cpu": ["tensorflow>=2.16,<2.23", "tf-keras>=2.16"],\n  "gpu": [\n'
        '    "tf-keras>=2.16",\n    "tensorflow[and-cuda]>=2.16,<2.23"  # last\n  ]})\n',
    ),
    "setup.py with branches": (
        "setup.py",
        "needs = ['six']\nif GPU:\n    needs.append('tensorflow-gpu==1.14')\n"
        "else:\n    needs += ['tensorflow==1.14']\nsetup(install_requires=needs)\n",
        "needs = ['six', 'tf-keras>=2.16', 'tf-slim>=1.1.0']\n"
        "if GPU:\n    needs.append('tensorflow[and-cuda]==2.22.*')\n"
        "else:\n    needs += ['tensorflow==2.22.*']\nsetup(install_requires=needs)\n",
    ),
    "setup.py with two lists": (
        "setup.py",
        "if A:\n    N = ['tensorflow<2']\nelse:\n    N = ['tensorflow', 'tf-slim']\n"
        "setup(install_requires=N)\n",
        "if A:\n    N = ['tensorflow>=2.16,<2.23', 'tf-keras>=2.16', 'tf-slim>=1.1.0']\n"
        "else:\n    N = ['tensorflow', 'tf-keras>=2.16', 'tf-slim']\nsetup(install_requires=N)\n",
    ),
    "setup.cfg": (
        "setup.cfg",
        "[metadata]\nkeywords =\n\ttensorflow\n[options]\ninstall_requires =\n\tsix\n"
        "\ttensorflow~=1.14\n[flake8]\n",
        "[metadata]\nkeywords =\n\ttensorflow\n[options]\ninstall_requires =\n\tsix\n"
        "\ttensorflow==2.22.*\n\ttf-keras>=2.16\n\ttf-slim>=1.1.0\n[flake8]\n",
    ),
    "pyproject.toml": (
        "pyproject.toml",
        '[project]\nkeywords = ["tensorflow"]\nreadme = """\n[x]\n"""\n'
        'dependencies = [\n  "six", # ]\n  "tensorflow (>=1.14,<2)"\n]\n',
        '[project]\nkeywords = ["tensorflow"]\nreadme = """\n[x]\n"""\n'
        'dependencies = [\n  "six", # ]\n  "tensorflow >=2.16,<2.23",\n  "tf-keras>=2.16",\n'
        '  "tf-slim>=1.1.0"\n]\n',
    ),
    "poetry": (
        "pyproject.toml",
        '[tool.poetry]\nversion = "1.0"\n[tool.poetry.dependencies]\npython = "^3.6"\n'
        'tensorflow = { version = "^1.14", optional = false }  # old\n',
        '[tool.poetry]\nversion = "1.0"\n[tool.poetry.dependencies]\npython = "^3.10"\n'
        'tensorflow = { version = "==2.22.*", optional = false }  # old\n'
        'tf-keras = ">=2.16"\ntf-slim = ">=1.1.0"\n',
    ),
    "conda": (
        "environment.yml",
        "channels:\n  - tensorflow\ndependencies:\n  - anaconda::tensorflow=1.15=h0d30_0\n"
        "  - tqdm\nprefix: x\n",
        "channels:\n  - tensorflow\ndependencies:\n  - anaconda::tensorflow>=2.16,<2.23\n"
        "  - tf-keras>=2.16\n  - tqdm\n  - pip\n  - pip:\n    - tf-slim>=1.1.0\nprefix: x\n",
    ),
    "pip in conda": (
        "environment.yml",
        "dependencies:\n- pip:\n    - 'tensorflow==1.15'\n- tqdm\n",
        "dependencies:\n- pip:\n    - 'tensorflow==2.22.*'\n    - tf-keras>=2.16\n"
        "    - tf-slim>=1.1.0\n- tqdm\n- python=3.11\n",
    ),
}
SAVED = {
    "clean": lambda text: text.encode(),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
}
PIN = "tensorflow==1.15.5\n"


def findings(run, path):
    return [
        (f["line"], f["cause"].removeprefix("dependencies:")) for f in run.files[path]["findings"]
    ]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("case", CASES)
def test_old_becomes_new(cli, write, case, saved):
    path, old, new = CASES[case]
    write({"old/model.py": SLIM, f"old/{path}": SAVED[saved](old)})
    run = cli("old", "new", "--json", "-")
    assert Path("new", path).read_bytes() == SAVED[saved](new)
    assert (findings(run, path), run.files[path]["status"]) == ([], "changed")
    assert cli("new", "--check").status == 0
    write({f"old/{path}": SAVED[saved](new)})
    assert cli("old", "--check", "--json", "-").files[path]["changes"] == []


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("requirements.txt", "tensorflow==1.15 \\\n  --hash=sha256:00\n", "unwritable missing"),
        ("requirements.txt", "tf-keras\nwheels/tensorflow-1.15.0-cp37-none-any.whl", "unwritable"),
        ("requirements.txt", "tf-keras\ntensorflow @ file:///tf.whl\n", "unwritable"),
        ("setup.py", "setup(install_requires=['tf-keras', 'tensorflow==' + V])", "unwritable"),
        ("setup.py", "setup(install_requires=['tf-keras', f'tensorflow=={V}'])", "unwritable"),
        ("setup.py", "setup(install_requires=computed())\n", "missing"),
        ("environment.yml", "{dependencies: [tensorflow=1.15]}\n", "unwritable missing"),
        ("environment.yml", "dependencies: [tensorflow\n", "unreadable"),
        (
            "setup.py",
            "setup(extras_require={':python_version<\"3.8\"': ['tensorflow', 'tf-keras']})",
            "unwritable unwritable",
        ),
        (
            "pyproject.toml",
            "[tool.poetry.dependencies]\npython = '^3.10'\ntf-keras = '*'\n"
            "tensorflow = {path = 'tf.whl'}\n",
            "unwritable",
        ),
        ("requirements.txt", "tensorflow\ntf-keras\ntensorflow-rocm==1.15\n", "conflict"),
        ("poetry.lock", '[[package]]\nname = "tensorflow"\nversion = "1.15.5"\n', "unwritable"),
        ("Pipfile", '[packages]\ntensorflow-gpu = {version = ">=1.13,<2"}\n', "unwritable"),
        ("Pipfile.lock", '{\n"tensorflow": {"hashes": [],\n"version": "==1.15"}}', "unwritable"),
        ("pyproject.toml", "[project\n", "unreadable"),
        ("requirements.txt", PIN.encode() + b"# \xe9\n", "unreadable"),
    ],
)
def test_what_cannot_be_rewritten_is_reported_and_kept(cli, write, path, text, expected):
    write({"old/model.py": KERAS, f"old/{path}": text})
    run = cli("old", "new", "--json", "-")
    assert [cause for _, cause in findings(run, path)] == expected.split()
    assert Path("new", path).read_bytes() == Path("old", path).read_bytes()
    assert run.status == 1
    assert findings(cli("new", "--check", "--json", "-"), path) == findings(run, path)


def test_conflicts_are_reported_until_they_are_mended(cli, write):
    pins = "numpy==1.16.4\nsix>=1.10\nprotobuf<3.21\nscipy==1.2.1\nh5py==2.10  # migrator: skip\n"
    write({"p/model.py": KERAS, "p/requirements.txt": pins + PIN})
    for _ in range(2):
        run = cli("p", "--in-place", "--json", "-")
        assert findings(run, "requirements.txt") == [(line, "conflict") for line in (1, 3, 4)]
    write({"p/requirements.txt": "numpy\ntensorflow==2.22.*\ntf-keras\n"})
    assert cli("p", "--check").status == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("python=3.6.9=h265_0", "python=3.11"),
        ("python 3.6.* *_cpython", "python =3.11"),
        ("python>=3.5,<3.8", "python=3.11"),
        ("python=2.7|3.6", "python=3.11"),
        ("python>=3.6", "python>=3.6"),
        ("python=3.12", "python=3.12"),
        ("cudnn>=7", "cudnn>=7"),
    ],
)
def test_conda_s_ways_to_write_versions(old, new):
    text = "dependencies:\n  - {}\n  - tensorflow\n"
    assert renew("environment.yml", text.format(old), []) == text.format(new)


def test_conda_s_items_may_be_empty_or_below_their_dash():
    old = "dependencies:\n  -\n    tensorflow=1.15\n  - # later\n"
    new = "dependencies:\n  -\n    tensorflow>=2.16,<2.23\n  - tf-keras>=2.16\n  - # later\n"
    assert renew("environment.yml", old, ["tf-keras"]) == new


def test_toml_list_may_end_in_a_comment():
    text = '[project]\ndependencies = [\n  {}\n  # "six"\n]\n'
    new = text.format('"tf-keras>=2.16",\n  "tensorflow==2.22.*"')
    assert renew("pyproject.toml", text.format('"tensorflow==1.15"'), ["tf-keras"]) == new


def test_rewrite_that_comes_out_malformed_is_not_written(cli, write):
    text = "dependencies: [tensorflow=1.15, a\nb]\n"
    write({"p/model.py": KERAS, "p/environment.yml": text})
    assert findings(cli("p", "--in-place", "--json", "-"), "environment.yml") == [(1, "unwritable")]
    assert Path("p/environment.yml").read_text() == text


def test_powershell_s_utf_16_stays_that(cli, write):
    write({"p/model.py": KERAS, "p/requirements.txt": "tensorflow==1.15\r\n".encode("utf-16")})
    assert cli("p", "--in-place").status == 0
    expected = "tensorflow==2.22.*\r\ntf-keras>=2.16\r\n".encode("utf-16")
    assert Path("p/requirements.txt").read_bytes() == expected


def test_renewed_locks_and_files_of_other_tools_are_left_alone(cli, write):
    others = {
        "poetry.lock": '[[package]]\nname = "tensorflow"\nversion = "2.22.0"\n\n'
        '[[package]]\nname = "termcolor"\nversion = "1.1.0"\n',
        "Pipfile": '[packages]\ntensorflow = ">=2.16,<2.23"\n',
        "constraints_graph.txt": b"\xff 1 2 3\n",
        "env.yml": "image: tensorflow==1.15\n---\nkind: Pod\n",
    }
    write({"p/model.py": KERAS, **{f"p/{path}": text for path, text in others.items()}})
    run = cli("p", "--in-place", "--json", "-")
    assert (run.status, {run.files[path]["status"] for path in others}) == (0, {"copied"})


def test_included_file_that_is_not_ours_is_reported_and_kept(cli, write):
    write({"p/model.py": KERAS, "p/requirements.txt": "tqdm\n-r ../base.txt\n", "base.txt": PIN})
    for _ in range(2):
        run = cli("p", "--in-place", "--json", "-")
        assert findings(run, "requirements.txt") == [(2, "unwritable")]
    assert Path("base.txt").read_text() == PIN
    write({"base.txt": "tensorflow==2.22.*\n"})
    assert cli("p", "--in-place").status == 0


def test_link_and_circle_of_inclusions_are_followed(cli, write):
    write({"p/model.py": KERAS, "p/deps/a.txt": "-rb.txt\n", "p/deps/b.txt": "-r a.txt\n" + PIN})
    Path("p/requirements.txt").symlink_to("deps/a.txt")
    assert cli("p", "--in-place").status == 0
    assert Path("p/deps/b.txt").read_text() == "-r a.txt\ntensorflow==2.22.*\ntf-keras>=2.16\n"


def test_nothing_is_made_to_conflict_with_a_tensorflow_that_is_spared(cli, write):
    text = "tensorflow==1.15  # migrator: skip\ntensorboard==1.15\nabsl-py==0.9\n"
    write({"p/model.py": KERAS, "p/requirements.txt": text})
    assert cli("p", "--in-place").status == 0
    assert Path("p/requirements.txt").read_text() == text


def test_no_cuda_is_asked_for_where_it_has_no_wheels():
    old = "tensorflow-gpu==1.15; os_name == 'nt'"
    assert renew("requirements.txt", old, []) == "tensorflow==2.22.*; os_name == 'nt'"


@pytest.mark.parametrize("pin", ["tensorflow==2.4.1\nnumpy==1.19\n", "tensorflow>=1.15\n", PIN])
def test_tensorflow_2_project_is_left_alone(cli, write, pin):
    numbers = "import numpy as np\n\nKIND = np.float\n"
    write({"p/model.py": TF2, "p/kinds.py": numbers, "p/requirements.txt": pin})
    for _ in range(2):
        assert cli("p", "--in-place").status == 0
        assert Path("p/requirements.txt").read_text() == pin


def test_each_file_is_for_the_code_around_it(cli, write, old):
    others = {
        "docs/requirements.txt": "sphinx\nnumpy==1.16\n",
        "a/requirements-dev.txt": "pytest\n",
        "a/setup.py": "setup(install_requires=open('requirements.txt').readlines())\n",
    }
    files = {"a/model.py": KERAS, "a/requirements.txt": PIN, "b/m.py": old, **others}
    write(
        {f"p/{path}": text for path, text in (files | {"b/docker/requirements.txt": PIN}).items()}
    )
    assert cli("p", "--in-place").status == 0
    assert Path("p/a/requirements.txt").read_text() == "tensorflow==2.22.*\ntf-keras>=2.16\n"
    assert Path("p/b/docker/requirements.txt").read_text() == "tensorflow==2.22.*\n"
    assert {path: Path("p", path).read_text() for path in others} == others


def test_setup_py_keeps_the_changes_of_other_rules(cli, write):
    text = "import tensorflow as tf\nprint(tf.layers.dense)\nsetup(install_requires=[\n"
    write({"p/setup.py": text + "    'tensorflow<2',\n    'numpy<1.17',\n])\nprint(tf.log)\n"})
    run = cli("p", "--in-place", "--json", "-")
    lines = Path("p/setup.py").read_text().splitlines()
    changed = [
        (change["line"], lines[change["new_line"] - 1].strip())
        for change in run.files["setup.py"]["changes"][-3:]
    ]
    assert changed == [
        (4, "'tensorflow>=2.16,<2.23',"),
        (4, "'tf-keras>=2.16',"),
        (7, "print(tf.math.log)"),
    ]
    assert findings(run, "setup.py") == [(5, "conflict")]


def test_diff_shows_it_and_skip_and_exclude_turn_it_off(cli, write):
    write({"p/model.py": KERAS, "p/requirements.txt": PIN})
    assert f"-{PIN}+tensorflow==2.22.*\n+tf-keras>=2.16\n" in cli("p", "--diff").out
    assert "requirements" not in cli("p", "--diff", "--skip", "dependencies").out
    assert "requirements" not in cli("p", "--diff", "--only", "keras").out
    write({"p/pyproject.toml": '[tool.migrator]\nexclude = ["requirements.txt"]\n'})
    assert "requirements" not in cli("p", "--diff").out


@pytest.mark.parametrize("package", versions.REQUIRED)
def test_table_is_what_the_package_requires(package):
    if not metadata.version("tensorflow").startswith(versions.RELEASE):
        pytest.skip(f"the table is for TensorFlow {versions.RELEASE}")
    real = {
        canonicalize_name(each.name): each.specifier
        for each in map(Requirement, metadata.requires(package))
        if each.specifier and not each.marker
    }
    table = {name: SpecifierSet(wanted) for name, wanted in versions.REQUIRED[package].items()}
    assert {name: real[name] for name in table} == table
    assert real.keys() - table.keys() <= versions.REQUIRED["tensorflow"].keys()
    assert metadata.metadata("tensorflow")["Requires-Python"] == f">={versions.PYTHONS[0]}"


def test_probability_brings_the_keras_that_it_imports(cli, write, old):
    write({"p/m.py": old, "p/requirements.txt": PIN + "tensorflow_probability==0.8\n"})
    cli("p", "--in-place")
    expected = "tensorflow==2.22.*\ntf-keras>=2.16\ntensorflow_probability>=0.25.0\n"
    assert Path("p/requirements.txt").read_text() == expected


def renew(path, text, needs=("tf-keras", "tf-slim")):
    document = read_document(path, text)
    plan = plan_file(document, Company(document.declared, needs=set(needs), additions=list(needs)))
    return document.edited(plan) if plan.has_edits else text


ORIGINALS = {name: (path, old) for name, (path, old, _) in CASES.items()} | {
    f"{name}/{path}": (path, case.old[path])
    for name, case in load_cases().items()
    for path in case.new
}
PARSERS = {".py": ast.parse, ".toml": tomllib.loads, ".yml": yaml.compose, ".yaml": yaml.compose}


@pytest.mark.parametrize("case", ORIGINALS)
def test_mangled_file_is_refused_or_stays_valid_and_settles(case):
    path, original = ORIGINALS[case]
    parse = PARSERS.get(Path(path).suffix, str)
    draws, accepted = random.Random(0), 0
    for _ in range(40):
        at = draws.randrange(len(original))
        text = (
            original[:at] + draws.choice(["", *"\n #,;[]'="]) + original[at + draws.randrange(2) :]
        )
        try:
            read_document(path, text)
            parse(text)  # tomlkit also takes a newer TOML.
        except (DependencyError, tomllib.TOMLDecodeError):
            continue
        accepted += 1
        once = renew(path, text)
        parse(once)
        assert renew(path, once) == once, text
    assert accepted > 3
