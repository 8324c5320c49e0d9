"""`verify` runs what pytest collects, on each baseline, and knows a test across versions."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from migrator.verify.check.checker import Checker
from migrator.verify.model import Settings, VerifyError
from migrator.verify.run.tree_files import NoTests

pytestmark = pytest.mark.xdist_group("running")
on_both = pytest.mark.parametrize("verdicts_on", ["warm", "warm_on_1_15"], indirect=True)
on_1_15 = pytest.mark.parametrize("verdicts_on", ["warm_on_1_15"], indirect=True)

TEST = "def test_it():\n    assert 1 < 2\n"
BROKEN = "import no_such_module\n"
NAMED_OTHERWISE = """
    def check_it():
        assert 1 < 2
    class SumSuite:
        def check_it(self):
            assert 1 < 2
    """
MARKED = """
    import pytest
    def test_it():
        assert 1 < 2
    def test_dropped():
        raise ValueError
    def test_by_keyword():
        raise ValueError
    @pytest.mark.slow
    def test_marked():
        raise ValueError
    """
ADDS_AN_OPTION = """
    def pytest_addoption(parser):
        parser.addoption("--{}")
    """
NAMING = "[pytest]\npython_functions = check_*\npython_classes = *Suite\n"
PROJECTS = {
    "python_files": {
        "tox.ini": "[pytest]\r\npython_files = test_*.py checks/*.py\r\n  check_*\r\n",
        **dict.fromkeys(["test_a.py", "checks/b.py", "check_c.py"], TEST),
        **dict.fromkeys(["d_test.py", "check_data.csv"], BROKEN),
    },
    "names": {"pytest.ini": NAMING, "a_test.py": NAMED_OTHERWISE},
    "pytest 9 settings": {
        "pytest.toml": '[pytest]\npython_files = ["c*.py"]\npython_functions = ["check"]\n',
        "c.py": NAMED_OTHERWISE,
    },
    "testpaths and norecursedirs": {
        "setup.cfg": "[tool:pytest]\ntestpaths = tests\nnorecursedirs = data\n",
        "tests/build/a_test.py": TEST,
        **dict.fromkeys(["b_test.py", "tests/data/c_test.py"], BROKEN),
    },
    "conftest": {
        "conftest.py": """
            collect_ignore = ["b_test.py"]
            def pytest_ignore_collect(collection_path):
                return collection_path.name == "hooked" or None
            """,
        "pkg/__init__.py": "",
        "pkg/conftest.py": "collect_ignore_glob = ['*_py2_*']",
        "pkg/a_test.py": TEST,
        **dict.fromkeys(["b_test.py", "pkg/c_py2_test.py", "hooked/d_test.py"], BROKEN),
        **dict.fromkeys([".hidden/e_test.py", "build/f_test.py"], BROKEN),
    },
    "addopts": {
        "pyproject.toml": """
            [tool.pytest.ini_options]
            markers = ["slow"]
            addopts = '''-m "not slow" -k "not keyword" --deselect t/a_test.py::test_dropped
                --ignore t/b_test.py --ignore-glob=*c_test.py --import-mode=importlib t'''
            """,
        "t/a_test.py": MARKED,
        "t/again/a_test.py": TEST,
        **dict.fromkeys(["t/b_test.py", "t/c_test.py", "d_test.py"], BROKEN),
    },
    "the project's own options": {
        "pytest.ini": "[pytest]\naddopts = -p shop_plugin --size=2 --colour red\n",
        "shop_plugin.py": ADDS_AN_OPTION.format("size"),
        "conftest.py": ADDS_AN_OPTION.format("colour"),
        "a_test.py": """
            def test_it(pytestconfig):
                assert (pytestconfig.option.size, pytestconfig.option.colour) == ("2", "red")
            """,
    },
    "doctests": {
        "pytest.ini": "[pytest]\naddopts = --doctest-modules\n",
        "library.py": '""">>> 1 + 1\n2\n"""\ndef test(session):\n    pass\n',
        "test_notes.txt": ">>> 2 * 2\n4\n",
        "test_data.txt": "1 2 3\n",
    },
    "settings further down": {
        "sub/pytest.ini": NAMING,
        "sub/a_test.py": NAMED_OTHERWISE + "\n    def test_it():\n        assert 1 < 2\n",
    },
}


def collected_by_pytest(*paths):
    variables = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    command = [sys.executable, "-B", "-m", "pytest", "--collect-only", "-q", "--rootdir=.", *paths]
    variables["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    done = subprocess.run(command, cwd="old", env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return [line for line in done.stdout.splitlines() if "::" in line]


@pytest.mark.parametrize("project", PROJECTS)
@on_both
def test_the_tests_are_those_that_pytest_collects(verdicts_on, project):
    assert verdicts_on(PROJECTS[project]) == dict.fromkeys(collected_by_pytest(), "equivalent")


@pytest.mark.parametrize(
    ("project", "path"),
    [("settings further down", "sub"), ("python_files", "checks"), ("conftest", "pkg")],
)
def test_so_they_are_in_a_folder_that_is_named(verdicts_on, project, path):
    found = verdicts_on(PROJECTS[project], path)
    assert found == dict.fromkeys(collected_by_pytest(path), "equivalent")


def test_a_file_that_is_named_runs_although_it_is_ignored(verdicts_on):
    files = {"conftest.py": "collect_ignore = ['a_test.py']", "a_test.py": TEST}
    assert verdicts_on(files, "a_test.py") == {"a_test.py::test_it": "equivalent"}


@on_both
def test_options_about_how_to_run_have_no_say(verdicts_on, workspace, write):
    write({"precious/data": "kept"})
    options = f"-x --lf -n 2 --cov lib --no-such-plugin --basetemp={workspace}/precious"
    options += f" --junitxml={workspace}/junit.xml -p migrator.verify.plugin --migration=a,b"
    source = "def test_first(tmp_path):\n    raise ValueError\n" + TEST
    files = {"pytest.ini": f"[pytest]\naddopts = {options}\n", "a_test.py": source, "lib/a.py": ""}
    assert list(verdicts_on(files).values()) == ["baseline-failed", "equivalent"]
    assert (Path("precious/data").read_text(), Path("junit.xml").exists()) == ("kept", False)


@pytest.mark.parametrize(
    "setting",
    ["filterwarnings = error", "addopts = --strict-markers --strict-config", "strict = true"],
)
@on_1_15
def test_the_cache_fixture_and_the_marks_of_absent_plugins_work(verdicts_on, setting):
    source = """
        import pytest
        @pytest.mark.timeout(60)
        def test_it(cache):
            assert cache.get("shop/seen", 0) == 0
            cache.set("shop/seen", 1)
        """
    settings = f"[pytest]\ntimeout = 300\nrequired_plugins = pytest-timeout\n{setting}\n"
    found = verdicts_on({"pytest.ini": settings, "a_test.py": source})
    assert found == {"a_test.py::test_it": "equivalent"}


def test_settings_above_the_tree_only_add_names(verdicts_on, write):
    write({"pytest.ini": NAMING + "python_files = c*.py\npythonpath = old/lib\naddopts = -k no\n"})
    found = verdicts_on({"a_test.py": TEST, "c.py": NAMED_OTHERWISE})
    assert list(found) == ["a_test.py::test_it", "c.py::check_it", "c.py::SumSuite::check_it"]
    assert set(found.values()) == {"equivalent"}


@pytest.mark.parametrize("place", ["", "sub/"])
@on_both
def test_the_files_under_a_broken_conftest_get_a_verdict(verdicts_on, place):
    found = verdicts_on({f"{place}conftest.py": BROKEN, f"{place}a_test.py": TEST})
    assert found == {f"{place}a_test.py": "baseline-failed"}


def test_a_file_that_only_the_migrated_tree_ignores_is_missing(verdicts_on):
    files = dict.fromkeys(["a_test.py", "b_test.py"], TEST)
    found = verdicts_on(files, new={"conftest.py": "collect_ignore = ['b_test.py']"})
    assert found == {"a_test.py::test_it": "equivalent", "b_test.py::test_it": "missing"}


def test_a_doctest_may_not_come_to_expect_something_else(verdicts_on):
    found = verdicts_on({"test.txt": ">>> 1 + 1\n2\n"}, new={"test.txt": ">>> 1 + 2\n3\n"})
    assert list(found.values()) == ["inconclusive"]


def test_links_environments_and_the_other_tree_add_no_files(warm, write, workspace):
    names = ["a_test.py", "pkg/test_b.py", "pkg/helper.py", "new/c_test.py"]
    write(dict.fromkeys([*names, "env/pyvenv.cfg", "env/e_test.py"], ""))
    (workspace / "pkg" / "loop").symlink_to(workspace)
    (workspace / "alias").symlink_to("pkg")
    warm.turn_to(workspace, workspace / "new")
    assert warm.finder.tests(["cpu"]) == {"a_test.py": None, "pkg/test_b.py": None}


def test_what_stops_the_search_is_an_error(checker, write):
    write({"old/a_test.py": TEST, "old/empty/a.py": "", "new/a_test.py": TEST})
    checker.look_in(["a_test.py", "empty"])
    with pytest.raises(NoTests, match="empty: no test files"):
        checker.finder.tests(["cpu"])
    write({"old/pytest.ini": "[pytest]\naddopts = -p no_such_plugin\n"})
    checker.turn_to(checker.old.root, checker.new.root)
    with pytest.raises(VerifyError, match="no_such_plugin"):
        checker.finder.tests(["cpu"])


def test_settings_that_were_passed_over_are_named(checker, write):
    write({"old/sub/pytest.ini": NAMING, "old/plain/pytest.ini": "[pytest]\n"})
    (note,) = checker.finder.notes
    assert "sub/pytest.ini" in note


def test_without_pytest_the_settings_still_name_the_tests(write, workspace, tmp_path):
    write({"bare/sitecustomize.py": "import sys\nsys.modules['pytest'] = None\n"})
    write({"old/pytest.ini": NAMING + "python_files = checks/*\n", "old/build/checks/a.py": ""})
    write({"old/checks/a.py": "def check_it():\n    pass\n", "old/checks/a.txt": ""})
    settings = Settings(baseline_python=Path(sys.executable), baseline_env={"PYTHONPATH": "bare"})
    checker = Checker(workspace / "old", workspace / "new", settings)
    try:
        assert checker.finder.tests(["cpu"]) == {"checks/a.py": None}
        recording = checker.old.record(checker.job("checks/a.py", "cpu", None), tmp_path)
        assert list(recording.tests) == ["check_it"]
    finally:
        checker.close()


def with_cases(cases, ids=None):
    return f"""
        import numpy as np, pytest, tensorflow as tf
        class Thing:
            pass
        @pytest.fixture(params=[0, 0])
        def twice(request):
            return request.param
        @pytest.mark.parametrize("case", {cases}, ids={ids})
        def test_it(case, twice):
            assert 1 < 2
        """


@pytest.mark.parametrize(
    ("cases", "ids", "count"),
    [
        ("[1, 2, 1, 10, 'x' * 200]", None, 5),
        ("[tf.reduce_sum, tf.argmax, tf.data.Dataset]", None, 3),
        ("[np.float32(1), tf.float32, (np.ones(2), 1)]", "repr", 3),
        ("[Thing(), Thing(), lambda: 1]", ["1", "1", "2"], 3),
    ],
)
@on_1_15
def test_ids_that_differ_between_versions_are_the_same_tests(verdicts_on, cases, ids, count):
    found = verdicts_on({"a_test.py": with_cases(cases, ids)})
    assert list(found.values()) == ["equivalent"] * count * 2


@on_1_15
def test_one_such_case_can_be_chosen_by_its_id(verdicts_on):
    files = {"a_test.py": with_cases("[1, 1]")}
    last = list(verdicts_on(files))[-1]
    assert verdicts_on(files, last) == {last: "equivalent"}


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (("[1, 2, 3]",), ("[1, 4, 3]",), "2"),
        (("[tf.reduce_sum, tf.reduce_max]",), ("[tf.reduce_max]",), "reduce_sum"),
        (("[Thing(), Thing()]", ["aa", "bb"]), ("[Thing(), Thing()]", ["bb", "cc"]), "aa"),
    ],
)
@on_1_15
def test_another_case_never_stands_in_for_one_that_is_gone(verdicts_on, old, new, lost):
    plain = [with_cases(*side).replace("case, twice", "case") for side in (old, new)]
    found = verdicts_on({"a_test.py": plain[0]}, new={"a_test.py": plain[1]})
    assert found == {id: "missing" if f"[{lost}" in id else "equivalent" for id in found}
    assert "missing" in found.values()


def test_a_side_that_imports_the_other_trees_code_shows_nothing(verdicts_on, workspace):
    source = f"""
        import sys
        sys.path.insert(0, {str(workspace / "old" / "lib")!r})
        import shop
        def test_it():
            assert shop.N < 3
        """
    found = verdicts_on({"a_test.py": source, "lib/shop.py": "N = 1"}, new={"lib/shop.py": "N = 2"})
    assert list(found.values()) == ["inconclusive"]
