"""Settings, exclusions and `.gitignore`."""

import os
import subprocess
from pathlib import Path

import pytest

from migrator.settings import ProjectSettings, load_settings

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
    expected = ProjectSettings(workspace, exclude=("données/",), devices=("cpu",), rtol=1e-3)
    assert load_settings(Path("a/b/x.py")) == expected


def test_tolerances_by_dtype(write):
    write({"pyproject.toml": "[tool.migrator.tolerances]\nfloat32 = {atol = 0, rtol = 1e-4}\n"})
    bounds = load_settings(Path()).tolerances["float32"]
    assert (bounds.rtol, bounds.atol) == (1e-4, 0)


def test_the_search_ends_at_the_repository(write):
    write({"pyproject.toml": TABLE, "repo/.git/HEAD": ""})
    assert load_settings(Path("repo")) == ProjectSettings()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exclud = []", "no setting 'exclud'"),
        ('exclude = "vendor"', "exclude cannot be 'vendor': Expected `array`"),
        ('devices = ["tpu"]', "it knows cpu, gpu"),
        ('from = "tf3"', "it knows tf1, tf2"),
        ("rtol = -1", "rtol cannot be -1"),
        ("atol = nan", "atol cannot be nan"),
        ("tolerances.float32.rtol = 1", "missing required field `atol`"),
        ("tolerances.int8 = {rtol = 1, atol = 1}", "it knows bfloat16"),
        ("timeout = true", "timeout cannot be True"),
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


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def migrated(cli, source):
    return [path for path in cli(source, "--check", "--json", "-").files if path.endswith(".py")]


@pytest.mark.parametrize("source", [".", "src"])
def test_in_a_repository_git_decides(cli, write, source, monkeypatch):
    git("init")
    write({".gitignore": "*_pb2.py\nbuild/\n", ".git/info/exclude": "mine.py\n"})
    names = "a kept_pb2 gone_pb2 build/kept build/gone mine new/b new/c_pb2 sub/d_pb2 sub/own"
    write({f"src/{name}.py": "" for name in names.split()})
    git("add", "--force", "src/kept_pb2.py", "src/build/kept.py")
    git("init", "src/sub")
    write({"src/sub/.git/info/exclude": "own.py\n"})
    monkeypatch.setenv("GIT_DIR", ".git")  # As in a hook.
    found = [path.removeprefix("src/") for path in migrated(cli, source)]
    assert found == ["a.py", "build/kept.py", "kept_pb2.py", "new/b.py", "sub/d_pb2.py"]


def test_a_whitelist_is_read_as_git_reads_it(cli, write):
    git("init")
    write({".gitignore": "*\n!*/\n!*.py\nscratch/*\n!scratch/keep/\n"})
    write(dict.fromkeys(["a/b/c.py", "a/d.txt", "scratch/e.py", "scratch/keep/f.py"], ""))
    assert list(cli(".", "--check", "--json", "-").files) == ["a/b/c.py", "scratch/keep/f.py"]


def test_a_folder_that_git_ignores_is_migrated_when_named(cli, write):
    git("init")
    write({".gitignore": "build/\n", "build/deep/a.py": ""})
    assert (migrated(cli, "."), migrated(cli, "build")) == ([], ["deep/a.py"])
    assert migrated(cli, "build/deep") == ["a.py"]
