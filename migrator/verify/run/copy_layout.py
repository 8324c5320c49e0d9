"""What a copy of a tree consists of: its own files, and links to all that surrounds it."""

import os
import stat
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from migrator.verify.run.tree_files import NOT_THE_PROJECTS, OUR_PREFIX

MAX_COPIED_BYTES = 1 << 30
_BYTES_PER_ENTRY = 50_000  # What an empty file weighs, since making it takes time too.
_LARGE_FILE_BYTES = 16 << 20
_MAX_NEIGHBOURS = 2_000


@dataclass(frozen=True)
class Folder:
    mode: int = 0o700


@dataclass(frozen=True)
class LaidFile:
    source: str
    size: int


@dataclass(frozen=True)
class Link:
    target: str


Part = Folder | LaidFile | Link


class Layout:
    """`parts` are by path from the top of a mirror of the file system, folders first.

    The tree at `root` appears at `place`. Nothing in the copy leads into it, or into `other`.
    """

    def __init__(self, root: Path, place: Path, other: Path) -> None:
        self._root, self._other = root, other
        self._tree: dict[str, Part] = {}
        self._sources: dict[str, str] = {}
        self._folders: dict[str, str] = {}  # Where each real folder is in the copy.
        self._add_folder(str(root), "")
        self.shared = self._share_the_heaviest()  # Data that is linked, for its size.
        self.top = os.path.join("", *place.parts[1:])
        self.parts = _surroundings(place)
        if root.name != place.name and (root / "__init__.py").exists():
            self.parts[os.path.join(os.path.dirname(self.top), root.name)] = Link(place.name)
        self.parts[self.top] = Folder()
        self.parts |= {os.path.join(self.top, path): part for path, part in self._tree.items()}

    def _add_folder(self, folder: str, path: str) -> None:
        self._folders[folder] = path
        for name in sorted(os.listdir(folder)):
            source, inner = os.path.join(folder, name), os.path.join(path, name)
            is_other_tree = source == str(self._other)
            if name == "node_modules":
                self._tree[inner] = Link(source)
            elif not (name in NOT_THE_PROJECTS or name.startswith(OUR_PREFIX) or is_other_tree):
                with suppress(FileNotFoundError):
                    self._add(source, inner)

    def _add(self, source: str, path: str) -> None:
        if os.path.islink(source):
            real = Path(os.path.realpath(source))
            holders = [tree for tree in (self._root, self._other) if real.is_relative_to(tree)]
            holder = max(holders, key=lambda tree: len(tree.parts), default=None)
            if holder == self._root:
                self._tree[path] = Link(os.path.relpath(real, (self._root / path).parent))
                return
            source = str(real)
            if holder is None or source in self._folders:
                inside = self._folders.get(source)
                way = source if inside is None else os.path.relpath(inside, os.path.dirname(path))
                self._tree[path] = Link(way)
                return
        status = os.stat(source)
        self._sources[path] = source
        if stat.S_ISREG(status.st_mode) and os.access(source, os.R_OK):
            self._tree[path] = LaidFile(source, status.st_size)
        elif stat.S_ISDIR(status.st_mode) and _is_copied(source):
            self._tree[path] = Folder(stat.S_IMODE(status.st_mode) | stat.S_IRWXU)
            self._add_folder(source, path)
        else:
            self._tree[path] = Link(source)

    def _share_the_heaviest(self) -> list[str]:
        """Links large files, and folders without code, until the rest is within the limit."""
        with_code = {
            str(folder) for p in self._tree if p.endswith(".py") for folder in Path(p).parents
        }
        weights: Counter[str] = Counter()
        units: dict[str, str] = {}  # For each path without code, the topmost such path above it.
        for path, part in self._tree.items():
            if isinstance(part, Link) or path in with_code or path.endswith(".py"):
                continue
            units[path] = units.get(os.path.dirname(path), path)
            size = part.size if isinstance(part, LaidFile) else 0
            weights[path if size > _LARGE_FILE_BYTES else units[path]] += size + _BYTES_PER_ENTRY
        shared, total = set(), weights.total()
        for path, weight in weights.most_common():
            if total > MAX_COPIED_BYTES:
                shared.add(path)
                total -= weight
        for path, unit in units.items():
            if unit != path and unit in shared:
                del self._tree[path]
                shared.discard(path)
        self._tree |= {path: Link(self._sources[path]) for path in shared}
        return sorted(shared)


def _is_copied(folder: str) -> bool:
    marks = (os.path.join(folder, name) for name in ("pyvenv.cfg", "conda-meta"))
    return os.access(folder, os.R_OK | os.X_OK) and not any(map(os.path.exists, marks))


def _surroundings(place: Path) -> dict[str, Part]:
    """So that `../data` and an enclosing package are found as they are from the real tree."""
    parts: dict[str, Part] = {}
    for folder in reversed(place.parents):
        path = os.path.join("", *folder.parts[1:])
        if path:
            parts[path] = Folder()
        names = os.listdir(folder) if os.access(folder, os.R_OK) else []
        for name in names if len(names) <= _MAX_NEIGHBOURS else ():
            if name not in NOT_THE_PROJECTS and not name.startswith(OUR_PREFIX):
                parts[os.path.join(path, name)] = Link(str(folder / name))
    return parts
