"""The record in `cases/stored` is the last release's, from `--eager --verify` on that folder."""

import shutil
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "cases/stored"
GONE = ["eager-gradients", "eager-metrics", "eager-one-mode"]


@pytest.fixture
def migrate(cli, workspace):
    shutil.copytree(FOLDER, "src", ignore=shutil.ignore_patterns("record.json"))
    Path("dst").mkdir()
    shutil.copy(FOLDER / "record.json", "dst/.migrator.json")

    def run(*flags):
        done = cli("src", "dst", "--eager", "--force", "--json", "-", *flags)
        assert done.status == 0, done
        return {t["name"].partition("::")[2]: t for f in done.files.values() for t in f["tests"]}

    return run


def test_only_a_conversion_that_is_still_the_same_is_written_again(migrate):
    tests = migrate()
    assert {name: (test["converted"], test["cause"]) for name, test in tests.items()} == {
        "test_queue": (True, ""),
        "test_gradient": (False, "stale-evidence"),
        "test_metric": (False, "metric"),
        "test_pair_up": (False, "project-code"),
        "test_cap": (False, ""),
    }
    assert Path("dst/limits_test.py").read_text() == (FOLDER / "limits_test.py").read_text()


@pytest.mark.parametrize("rule", GONE)
@pytest.mark.parametrize("key", ["skip", "only"])
def test_settings_that_name_a_rule_which_is_gone_switch_conversion_off(migrate, key, rule):
    Path("src/pyproject.toml").write_text(f'[tool.migrator]\n{key} = ["{rule}"]\n')
    assert not any(test["converted"] for test in migrate().values())


def test_so_does_a_flag(migrate):
    assert migrate("--skip", ",".join(GONE))["test_queue"]["cause"] == "rule-off"


def test_asking_for_such_a_rule_says_what_became_of_it(cli):
    done = cli("rules", "eager-metrics")
    assert done.status == 2
    assert "is gone: a test of `tf.metrics` stays in a graph" in done.err
