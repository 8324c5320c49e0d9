"""What the codemod is told about the version that a project was written for, and tells back."""

import pytest

import migrator.codemod
from migrator.model.results import FileResult, Finding, Mode, Status, TestMode
from migrator.project.input.source import open_source
from migrator.settings import ProjectSettings


@pytest.fixture
def asked(monkeypatch):
    """The project and the options of each call of a codemod that leaves everything alone."""
    calls = []

    def leave_alone(text, path, project, options, notebook):
        calls.append((project, options))
        return FileResult(path, Status.UNCHANGED, text, text, left_alone=text)

    monkeypatch.setattr(migrator.codemod, "migrate_source", leave_alone)
    return calls


def test_the_flag_beats_the_setting_and_each_misses_the_cache(cli, write, asked):
    write({"src/a.py": ""})
    cli("src", "--check")
    write({"pyproject.toml": '[tool.migrator]\nfrom = "tf2"\n'})
    cli("src", "--check")
    cli("src", "--check", "--from", "tf1")
    assert [options.written_for for _, options in asked] == [None, "tf2", "tf1"]


def test_declarations_are_found_up_to_the_repository(write, workspace):
    names = ["setup.py", "requirements-dev.txt", "src/pkg/setup.cfg"]
    names += ["src/pkg/__init__.py", "src/pkg/a.py", "src/notes.txt", "docs/requirements.txt"]
    write({f"repo/{name}": "" for name in [*names, ".git/HEAD"]} | {"environment.yml": ""})
    expected = ["../requirements-dev.txt", "../setup.py"]
    expected += ["pkg/__init__.py", "pkg/a.py", "pkg/setup.cfg"]
    for given in ("repo/src", "repo/src/pkg/a.py"):
        assert open_source(workspace / given, ProjectSettings()).modules == expected


def test_an_edited_declaration_is_read_again(cli, write, workspace):
    names = {"a": "keras.Sequential", "b": "Session", "c": "Session", "d": "random.Generator"}
    write({f"src/{a}.py": f"import tensorflow as tf\n\ntf.{b}()\n" for a, b in names.items()})
    write({".git/HEAD": ""})
    for declared, is_old in (("<2", True), (">2", False), ("<2", True)):
        write({"requirements.txt": f"tensorflow{declared}".encode("utf-8-sig")})
        cli("src", "dst")
        assert ("tf_keras" in (workspace / "dst/a.py").read_text()) == is_old


def test_the_summary_says_why_files_were_left_alone(cli, write, asked):
    write({"src/a.py": "one reason", "src/b.py": "another", "src/c.py": "another", "src/d.py": ""})
    run = cli("src", "--check", "--json", "-")
    assert "2 files taken for TensorFlow 2: another\n" in run.err
    assert "a.py taken for TensorFlow 2: one reason\n" in run.err
    assert [file["left_alone"] for file in run.files.values()][2:] == ["another", ""]


def test_causes_reach_the_report(cli, write, monkeypatch):
    findings = [Finding(1, "rule", "", cause="kind"), Finding(2, "rule", "")]
    tests = [TestMode("test", 1, Mode.GRAPH, "", "", cause="queue", refusal="unproved")]
    result = FileResult("a.py", Status.UNCHANGED, findings=findings, tests=tests)
    monkeypatch.setattr(migrator.codemod, "migrate_source", lambda *_, **__: result)
    write({"src/a.py": ""})
    file = cli("src", "--check", "--json", "-").files["a.py"]
    assert [finding["cause"] for finding in file["findings"]] == ["kind", "rule"]
    assert (file["tests"][0]["cause"], file["tests"][0]["refusal"]) == ("queue", "unproved")


def test_code_for_both_versions_is_made_to_run_and_the_flag_finishes_it(cli, write, workspace):
    code = "import tensorflow as tf\n\n\ndef pick(x, mode):\n    tf.compat.v1.logging.info(mode)\n"
    code += "    is_training = mode == tf.estimator.ModeKeys.TRAIN\n"
    write({"src/a.py": code + "    return is_training, tf.where(x > 0, x, -x)\n"})
    for _ in range(2):
        run = cli("src", "--in-place", "--json", "-")
        (finding,) = run.files["a.py"]["findings"]
        assert finding["rule"] == "version"
        text = (workspace / "src/a.py").read_text()
        assert "tf.estimator" not in text and "tf.where(" in text
    assert cli("src", "--in-place", "--from", "tf1").status == 0
    assert "tf.compat.v1.where(" in (workspace / "src/a.py").read_text()
