"""Fixtures for running the command line on small trees."""

import io
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from migrator.cli import run


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """Importing TensorFlow 2 sets this, and a 1.15 that a later test starts would obey it."""
    os.environ.pop("TF2_BEHAVIOR", None)


@dataclass
class Run:
    status: int
    stdout: bytes
    err: str

    @property
    def out(self):
        return self.stdout.decode()

    @property
    def files(self):
        """The files of a report that went to standard output, by path."""
        return {file["path"]: file for file in json.loads(self.stdout)["files"]}


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty current folder, and a cache of its own."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def cli(workspace, capfdbinary, monkeypatch):
    """Runs `migrator` in this process."""

    def invoke(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        capfdbinary.readouterr()
        status = run([str(argument) for argument in arguments])
        captured = capfdbinary.readouterr()
        return Run(status, captured.out, captured.err.decode())

    return invoke


@pytest.fixture
def write(workspace):
    """Writes files, given as text or bytes by path."""

    def write_files(files):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write_files


@pytest.fixture
def old():
    """A module that needs one rename."""
    return "import tensorflow as tf\n\n\ndef scale(x):\n    return tf.log(x)\n"


@pytest.fixture
def new(old):
    """What `old` migrates to."""
    return old.replace("tf.log", "tf.math.log")
