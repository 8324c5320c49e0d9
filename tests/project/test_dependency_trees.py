"""Whole trees, as `tests/cases/dependencies` has them. A benchmark resolves the same results."""

from pathlib import Path

import pytest

from benchmarks.dependencies.cases import load_cases

CASES = load_cases()


def findings(run):
    return [
        (path, finding)
        for path, file in run.files.items()
        for finding in file["findings"]
        if finding["rule"] == "dependencies"
    ]


def messages(run):
    return [(path, finding["message"]) for path, finding in findings(run)]


def dependency_files(case):
    return {path: text for path, text in (case.old | case.new).items() if path != "m.py"}


def held(folder, paths):
    return {path: Path(folder, path).read_bytes() for path in paths}


def plain(text):
    return text.encode()


def windows(text):
    return text.replace("\n", "\r\n").encode("utf-8-sig")


def without_last_line_end(text):
    return text.rstrip("\n").encode()


@pytest.mark.parametrize("saved", [plain, windows, without_last_line_end])
@pytest.mark.parametrize("name", CASES)
def test_tree_becomes_what_its_case_says_and_stays_that(cli, write, name, saved):
    case = CASES[name]
    write({f"old/{path}": saved(text) for path, text in case.old.items()})
    expected = {path: saved(text) for path, text in dependency_files(case).items()}
    first = cli("old", "new", "--json", "-")
    assert held("new", expected) == expected
    causes = [f"{p}:{f['line']}: {f['cause'].partition(':')[2]}" for p, f in findings(first)]
    assert causes == case.findings
    second = cli("new", "--in-place", "--json", "-")
    assert held("new", expected) == expected
    assert messages(second) == messages(first)


@pytest.mark.parametrize("name", CASES)
def test_code_may_have_been_migrated_before(cli, write, name):
    case = CASES[name]
    write({f"p/{path}": text for path, text in case.old.items()})
    whole = cli("p", "--check", "--json", "-")
    cli("p/m.py", "--in-place")
    assert Path("p/m.py").read_text() != case.old["m.py"]
    later = cli("p", "--in-place", "--json", "-")
    expected = {path: plain(text) for path, text in dependency_files(case).items()}
    assert held("p", expected) == expected
    assert findings(later) == findings(whole)


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if len(case.new) > 1])
def test_any_one_file_may_have_been_written_before(cli, write, name):
    case = CASES[name]
    expected = {path: plain(text) for path, text in dependency_files(case).items()}
    for number, written in enumerate(case.new):
        files = case.old | {written: case.new[written]}
        write({f"{number}/{path}": text for path, text in files.items()})
        cli(number, "--in-place")
        assert held(str(number), expected) == expected


def test_every_folder_is_a_case():
    folders = Path(__file__).parents[1].joinpath("cases", "dependencies").iterdir()
    assert {folder.name for folder in folders if folder.is_dir()} <= CASES.keys()


def test_code_that_shows_no_trace_of_its_migration_is_remembered(cli, write, old):
    setup = "setup(install_requires=['tensorflow>=1.13'])\n"
    write({"p/m.py": old, "p/setup.py": setup, "p/environment.yml": "dependencies: [\n"})
    cli("p/m.py", "--in-place")
    for _ in range(2):
        run = cli("p", "--in-place", "--json", "-")
        assert Path("p/setup.py").read_text() == setup.replace("1.13", "2.16,<2.23")
        assert [path for path, _ in findings(run)] == ["environment.yml"]
