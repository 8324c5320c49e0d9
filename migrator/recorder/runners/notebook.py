"""Runs the cells of a notebook in order, without IPython, which the baseline need not have."""

from __future__ import annotations

import ast
import linecache
import os
import re
import runpy
import shlex
import subprocess
import sys
from types import ModuleType
from typing import Any

from ...recording.events import CELL_MARK
from ...recording.format import CURRENT_CELL
from ...recording.job import MAGIC, Job, Script
from ..watch.scripts.steps import Steps

_SHELL = re.compile(
    r"(?:!!?|%(?:sx|system)\s|%?(?=(?:pip|conda|ls|cat|mkdir|rm|cp|mv)\b))(.*)", re.DOTALL
)
_SHELL_CELL = re.compile(r"%%(?:(bash|sh)|shell|system)\b[^\n]*\n?(.*)", re.DOTALL)
_NAMED = re.compile(r"(%*\w*)[ \t]*([^\n]*)\n?(.*)", re.DOTALL)
_INTERPOLATED = re.compile(r"\{([^{}]+)\}|\$(\w+)")
# These change what a person sees, and nothing that is computed.
_ONLY_SHOW = re.compile(
    r"%(matplotlib|tensorflow_version|(re)?load_ext|autoreload|config|tensorboard|pwd|whos?"
    r"|precision|pdb|xmode|lsmagic)\b|%%(html|HTML|javascript|js|latex|markdown|svg)\b"
    r"|\?|[\w.*]+\?"
)


class Notebook:
    def __init__(self, job: Job, plan: Script, steps: Steps) -> None:
        self.not_run: list[str] = []
        self.not_understood: list[str] = []
        self._job, self._plan, self._steps = job, plan, steps
        self._module = ModuleType("__main__")

    def run(self, path: str) -> None:
        os.chdir(os.curdir if self._plan.cwd else os.path.dirname(path))
        names = vars(self._module)
        names.update({MAGIC: self._magic, "display": print})
        sys.modules["__main__"] = self._module
        for number, source in self._plan.cells or ():
            self._steps.cell = number
            with open(os.path.join(self._job.folder, CURRENT_CELL), "w") as file:
                file.write(str(number))
            name = f"{path}{CELL_MARK}{number}"
            # AutoGraph and tracebacks look for the source here.
            linecache.cache[name] = len(source), None, source.splitlines(True), name
            tree = ast.parse(source, name)
            _show_last_value(tree)
            exec(compile(tree, name, "exec", dont_inherit=True), names)

    def _magic(self, text: str) -> Any:
        named = _NAMED.match(text)
        assert named is not None
        name, argument, body = named.groups()
        if name in ("%cd", "cd"):
            os.chdir(os.path.expanduser(self._expanded(argument).strip("'\"")))
        elif name in ("%env", "%set_env"):
            variable, *value = re.split(r"\s*=\s*|\s+", self._expanded(argument), maxsplit=1)
            return os.environ.update({variable: value[0]}) if value else os.environ.get(variable)
        elif name in ("%%writefile", "%%file"):
            *options, path = shlex.split(argument)
            with open(path, "a" if options else "w", encoding="utf-8") as file:
                file.write(body)
        elif name == "%run" and argument.partition(" ")[0].endswith(".py"):
            self._run_file(shlex.split(self._expanded(argument)))
        elif _SHELL_CELL.match(text) or _SHELL.match(text):
            return self._shell(text)
        elif not _ONLY_SHOW.match(text):
            _note(self.not_run, text)
            _note(self.not_understood, text)
        return None

    def _run_file(self, words: list[str]) -> None:
        arguments, sys.argv = sys.argv, words
        try:
            found = runpy.run_path(os.path.abspath(words[0]), run_name="__main__")
        finally:
            sys.argv = arguments
        vars(self._module).update((k, v) for k, v in found.items() if not k.startswith("__"))

    def _shell(self, text: str) -> list[str]:
        if not self._plan.shell_lines:
            _note(self.not_run, text)
            return []
        cell, line = _SHELL_CELL.match(text), _SHELL.match(text)
        command = cell[2] if cell else self._expanded(line[1] if line else "")
        shell = "bash" if cell and cell[1] == "bash" else None
        done = subprocess.run(command, shell=True, executable=shell, stdout=subprocess.PIPE)
        return done.stdout.decode(errors="replace").splitlines()

    def _expanded(self, text: str) -> str:
        """With the notebook's values for `{expression}` and `$name`, where it has them."""

        def value(found: Any) -> str:
            try:
                return str(eval(found[1] or found[2], vars(self._module)))
            except Exception:
                return str(found[0])

        return _INTERPOLATED.sub(value, text)


def _note(lines: list[str], text: str) -> None:
    first = text.partition("\n")[0].rstrip(" \\\r")
    if first not in lines:
        lines.append(first)


def _show_last_value(tree: ast.Module) -> None:
    """As a notebook does, which reads the value out of an eager tensor."""
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        call = ast.Call(ast.Name("repr", ast.Load()), [last.value], [])
        last.value = ast.copy_location(call, last.value)
        ast.fix_missing_locations(last)
