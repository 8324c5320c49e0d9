"""The baseline's Python and pip neither see nor touch the user's own packages."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from migrator.verify.baseline import environment
from migrator.verify.baseline.confinement import confine
from migrator.verify.run.named_python import tensorflow_version, variables_for

OWN = ["user/lib/python3.7/site-packages", "on-path"]
PIP_SETTINGS = "[global]\ntarget = elsewhere\n[install]\nuser = true\nroot = elsewhere\n"


def package(name, version):
    about = f"{name}-{version}.dist-info"
    files = {
        f"{name}/__init__.py": f"version = {version}\n",
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    return files | {f"{about}/RECORD": "".join(f"{p},,\n" for p in [*files, f"{about}/RECORD"])}


@pytest.fixture
def prefix(write, workspace, monkeypatch):
    """A Python 3.7 that is no virtual environment, as conda's is, among a user's packages."""
    if not (baseline := os.environ.get("MIGRATOR_BASELINE_PYTHON")):
        pytest.skip("needs MIGRATOR_BASELINE_PYTHON")
    ask = "import os, pip, sys; print(os.__file__, pip.__file__, sys.executable, sep='\\n')"
    found = subprocess.check_output([baseline, "-c", ask], text=True).splitlines()
    standard, pip, python = Path(found[0]).parent, Path(found[1]).parent, Path(found[2])
    folder = Path(os.environ["XDG_CACHE_HOME"], "migrator", "baseline")
    shutil.copytree(pip, folder / "lib/python3.7/site-packages/pip")
    for source in [*standard.iterdir(), *standard.parent.glob("*.so*")]:
        if source.name != "site-packages":
            (folder / "lib" / source.relative_to(standard.parent)).symlink_to(source)
    (folder / "bin").mkdir()
    shutil.copy(python.resolve(), folder / "bin/python")
    for place in OWN:
        write({f"{place}/{path}": text for path, text in package("tensorflow", 1.0).items()})
    with zipfile.ZipFile("tensorflow-2.0-py3-none-any.whl", "w") as wheel:
        for path, text in package("tensorflow", 2.0).items():
            wheel.writestr(path, text)
    write({"home/pip/pip.conf": PIP_SETTINGS})
    monkeypatch.delenv("PIP_CONFIG_FILE", raising=False)
    for name, value in {
        "PYTHONUSERBASE": "user",
        "HOME": "home",
        "XDG_CONFIG_HOME": "home",
    }.items():
        monkeypatch.setenv(name, str(workspace / value))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(workspace))
    return folder


def users_files():
    paths = [*Path("user").rglob("*"), *Path("on-path").rglob("*"), *Path().glob("elsewhere")]
    return {path: path.is_file() and path.read_bytes() for path in paths}


def installed_in(folder):
    return (folder / "lib/python3.7/site-packages/tensorflow/__init__.py").read_text()


@pytest.mark.parametrize(
    "variables",
    [
        {},
        {"PYTHONPATH": "on-path", "PIP_USER": "1"},
        {"PIP_TARGET": "on-path", "PIP_PREFIX": "user", "PIP_ROOT": "elsewhere"},
    ],
)
def test_pip_as_the_user_types_it_changes_only_the_baseline(prefix, variables):
    before = users_files()
    confine(prefix)
    command = [prefix / "bin/python", "-m", "pip", "install", "--no-cache-dir", "tensorflow==2.0"]
    subprocess.run(command, env=os.environ | variables, check=True)
    assert (users_files(), installed_in(prefix)) == (before, "version = 2.0\n")


@pytest.mark.parametrize("wanted", ["tensorflow==2.0", "tensorflow"])
def test_it_gets_a_copy_of_its_own_of_each_package(prefix, cli, monkeypatch, workspace, wanted):
    monkeypatch.setattr(environment, "REQUIREMENTS", (wanted,))
    monkeypatch.setenv("PYTHONPATH", "on-path")
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(workspace / "home/pip/pip.conf"))
    (prefix / "migrator-baseline.txt").write_text(wanted)
    before = users_files()
    assert cli("baseline").status == 0
    assert (users_files(), installed_in(prefix)) == (before, "version = 2.0\n")


def test_any_named_python_gets_its_user_site_only_if_its_tensorflow_is_there(prefix, write):
    python = prefix / "bin/python"
    assert tensorflow_version(python, variables_for(python, {})) == "1.0"
    packages = prefix / "lib/python3.7/site-packages"
    write({packages / path: text for path, text in package("tensorflow", 2.0).items()})
    assert tensorflow_version(python, variables_for(python, {})) == "2.0"
    assert tensorflow_version(python, variables_for(python, {"PYTHONNOUSERSITE": ""})) == "1.0"


def test_the_home_of_another_python_does_not_reach_it(prefix, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", sys.base_prefix)
    python = prefix / "bin/python"
    assert tensorflow_version(python, variables_for(python, {})) == "1.0"
