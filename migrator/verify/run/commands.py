"""Reads a command such as `train.py --steps 20` into words, which no shell ever sees."""

import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from migrator.verify.model import REPEAT_MARK, VerifyError

NOTEBOOK = ".ipynb"
_PYTHON = re.compile(r"python[\d.]*")


@dataclass(frozen=True)
class Command:
    text: str
    file: str  # Relative to the tree.
    arguments: tuple[str, ...] = ()
    module: str = ""
    cwd: str = ""  # Where it runs, relative to the tree.

    @property
    def is_notebook(self) -> bool:
        return self.file.endswith(NOTEBOOK)

    @property
    def kind(self) -> str:
        return "notebook" if self.is_notebook else "script"

    def kept_out_of(self, trees: Iterable[Path]) -> "Command":
        """An argument that names a tree by its full path leads into the copy."""
        longest_first = sorted(map(str, trees), key=len, reverse=True)
        tree = re.compile(rf"(?<![\w./-])(?:{'|'.join(map(re.escape, longest_first))})(?=[/\\]|$)")
        return replace(self, arguments=tuple(tree.sub(".", word) for word in self.arguments))


def parse_command(text: str, root: Path, cwd: str = "") -> Command:
    """Its script is looked for in `cwd`, as a shell would, and then at the top of the tree."""
    start = Path(os.path.normpath(root / cwd))
    if cwd and not (start.is_relative_to(root) and start.is_dir()):
        raise VerifyError(f"--cwd {cwd}: no such folder in {root}; it is relative to both trees")
    cwd = start.relative_to(root).as_posix() if start != root else ""
    try:
        words = shlex.split(REPEAT_MARK.sub("", text))
    except ValueError as error:
        raise VerifyError(f"cannot read the command {text!r}: {str(error).lower()}") from error
    if words and _PYTHON.fullmatch(words[0]):
        del words[0]
    match words:
        case ["-m", module, *arguments]:
            return Command(text, _module_file(module, root, start), tuple(arguments), module, cwd)
        case [path, *arguments] if not path.startswith("-"):
            if arguments and path.endswith(NOTEBOOK):
                raise VerifyError(f"{text!r}: a notebook takes no arguments")
            path = os.path.join(cwd, path) if (start / path).is_file() else path
            return Command(text, _file(path, root), tuple(arguments), cwd=cwd)
    raise VerifyError(
        f"{text!r} is not a command; it starts with a script, a notebook or -m MODULE, "
        "as in 'train.py --steps 20'"
    )


def notebook_command(path: str, root: Path) -> Command:
    file = _file(path, root)
    return Command(file, file)


def _file(path: str, root: Path) -> str:
    target = Path(os.path.normpath(root / path))
    if not target.is_relative_to(root) or not os.path.isfile(target):
        raise VerifyError(
            f"{path}: no such file in {root}; scripts and notebooks are relative to both trees"
        )
    return target.relative_to(root).as_posix()


def _module_file(module: str, root: Path, start: Path) -> str:
    parts = module.split(".")
    if all(part.isidentifier() for part in parts):
        for folder in (start, root, root / "src", root.parent):
            path = folder.joinpath(*parts)
            for file in (path / "__main__.py", path.with_suffix(".py")):
                if file.is_relative_to(root) and os.path.isfile(file):
                    return file.relative_to(root).as_posix()
    raise VerifyError(f"-m {module}: no such module in {root}")
