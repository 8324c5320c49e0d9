"""Settings, exclusions and `.gitignore`."""

import os
from pathlib import Path

import pytest

from migrator.project.settings import Settings, load_settings

TABLE = '[tool.migrator]\nexclude = ["données/"]\ndevices = ["cpu"]\nrtol = 1e-3\n'


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode(),
        TABLE.encode("utf-8-sig"),
        TABLE.replace("\n", "\r\n").encode(),
        TABLE.replace(" = ", "\t=\t").rstrip().encode(),
    ],
    ids=["clean", "bom", "crlf", "tabs"],
)
def test_settings_are_found_above_the_source(workspace, write, content):
    write({"pyproject.toml": content, "a/pyproject.toml": "[project]\n", "a/b/x.py": ""})
    expected = Settings(workspace, exclude=("données/",), devices=("cpu",), rtol=1e-3)
    assert load_settings(Path("a/b/x.py")) == expected


def test_tolerances_by_dtype(write):
    write({"pyproject.toml": "[tool.migrator.tolerances]\nfloat32 = {atol = 0, rtol = 1e-4}\n"})
    assert load_settings(Path()).tolerances == {"float32": (1e-4, 0)}


def test_the_search_ends_at_the_repository(write):
    write({"pyproject.toml": TABLE, "repo/.git/HEAD": ""})
    assert load_settings(Path("repo")) == Settings()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exclud = []", "no setting 'exclud'"),
        ('exclude = "vendor"', "exclude must be a list of strings"),
        ('devices = ["tpu"]', "devices must be a list drawn from cpu"),
        ("rtol = -1", "rtol must be a number"),
        ("atol = nan", "atol must be a number"),
        ("tolerances.float32.rtol = 1", "both rtol and atol"),
        ("tolerances.int8 = {rtol = 1, atol = 1}", "any of bfloat16"),
        ("timeout = true", "timeout must be a number"),
        ('skip = ["nothing"]', "no rule 'nothing'"),
        ("skip = [", "not valid TOML"),
    ],
)
def test_bad_settings_are_named(cli, write, line, message):
    write({"pyproject.toml": f"[tool.migrator]\n{line}\n"})
    run = cli(".", "--check")
    assert run.status == 2
    assert message in run.err


def test_excluded_files_are_copied_untouched(cli, write, old, new):
    write({"pyproject.toml": '[tool.migrator]\nexclude = ["src/vendor/", "*_pb2.py"]\n'})
    write({f"src/{name}.py": old for name in ("a", "vendor/deep/b", "c_pb2")})
    assert cli("src", "dst").status == 0
    texts = [Path(f"dst/{name}.py").read_text() for name in ("a", "vendor/deep/b", "c_pb2")]
    assert texts == [new, old, old]


def test_a_rule_named_on_the_command_line_beats_the_settings(cli, write, old):
    write({"src/a.py": old})
    (change,) = cli("src", "--check", "--json", "-").files["a.py"]["changes"]
    write({"pyproject.toml": f'[tool.migrator]\nskip = ["{change["rule"]}"]\n'})
    assert cli("src", "--check").status == 0
    assert cli("src", "--check", "--only", change["rule"]).status == 1


def test_gitignore_is_respected_at_every_level(cli, write, old):
    write({".git/HEAD": "", ".gitignore": "\ufeffbuild/\r\n*.gen.py\r\n/top.py\r\n!\r\n"})
    write({"src/sub/.gitignore": "!keep.gen.py\n/local.py\n", "src/env/pyvenv.cfg": ""})
    names = "top build/a x.gen sub/keep.gen sub/local sub/deep/local env/lib __pycache__/a"
    write({f"src/{name}.py": old for name in names.split()})
    os.mkfifo("src/pipe.py")
    run = cli("src", "dst", "--json", "-")
    assert list(run.files) == ["sub/.gitignore", "sub/deep/local.py", "sub/keep.gen.py", "top.py"]
    assert "Ignored   build, env, pipe.py, sub/local.py, x.gen.py" in run.err


def test_an_ignored_folder_is_migrated_when_named_or_when_the_settings_say_so(cli, write, old):
    write({".git/HEAD": "", ".gitignore": "build/\n", "build/a.py": old})
    assert (cli(".", "--check").status, cli("build", "--check").status) == (0, 1)
    write({"pyproject.toml": "[tool.migrator]\nrespect-gitignore = false\n"})
    assert cli(".", "--check").status == 1
