"""Which rung a conversion may take, from its proof and from the evidence that is stored."""

import ast
import hashlib
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from migrator.analysis.calls.definitions import Definitions
from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.tests.discovery import Suite
from migrator.model.ids import (
    join_id,
)
from migrator.model.options import Options
from migrator.planning.causes import Cause, Obstacle


class Policy:
    """Tests and shared code are both named `Class::function`, or `function`."""

    def __init__(
        self,
        module: Module,
        project: Project,
        options: Options,
        definitions: Definitions,
        suite: Suite,
    ) -> None:
        self._module = module
        self._project = project
        self._options = options
        self._definitions = definitions
        self._suite = suite

    def forbids(self, name: str, node: ast.stmt) -> Obstacle | None:
        """Why it is not converted, whatever is known of it."""
        if (self._id(name), self.digest(node)) in self._options.decided.held_back:
            return Obstacle(Cause.NOT_EQUIVALENT, node.lineno, held_as=(name, self.digest(node)))
        # A conversion is all or nothing, so it takes all of its rules.
        if not allows_all(self._options, "eager-"):
            return Obstacle.at(Cause.RULE_OFF, node)
        return None

    def lacks_evidence(
        self, name: str, node: ast.stmt, form: str, doubt: Obstacle
    ) -> Obstacle | None:
        """Why a conversion with this doubt is not written; None if it may be bold."""
        if self._options.decided.tries_bold_in(self._module.path):
            return None
        if self._id(name) not in self._once_bold:
            return replace(doubt, is_doubt=True)
        is_current = (self._id(name), self.reach(node, form)) in self._options.decided.bold
        return None if is_current else Obstacle.at(Cause.STALE_EVIDENCE, node)

    def digest(self, node: ast.stmt) -> str:
        start, end = self._module.source.statement_span(node)
        return _digest([self._module.source.text[start:end]])

    def reach(self, node: ast.stmt, form: str) -> str:
        """Changes with `node`, its new form, its file but for other tests, and its imports."""
        return _digest([self.digest(node), self._surroundings, form])

    @cached_property
    def _surroundings(self) -> str:
        module, source = self._module, self._module.source
        alone = [test.node for test in self._suite.tests if not module.attributes(test.node.name)]
        cuts = [0, *(at for node in alone for at in source.statement_span(node)), len(source.text)]
        kept = (source.text[a:b].strip() for a, b in zip(cuts[::2], cuts[1::2], strict=True))
        imported = sorted(map(self._digest_of_file, self._definitions.imported_files()))
        return _digest([*filter(None, kept), *imported])

    def _digest_of_file(self, path: str) -> str:
        return self._project.remember(("digest", path), lambda: _digest([self._project.text(path)]))

    @cached_property
    def _once_bold(self) -> set[str]:
        return {name for name, _ in self._options.decided.bold}

    def _id(self, name: str) -> str:
        return join_id(self._module.path, name)


def allows_all(options: Options, prefix: str) -> bool:
    """Whether every rule whose name starts so will run."""
    return not options.only and not any(name.startswith(prefix) for name in options.skip)


def _digest(texts: Iterable[str]) -> str:
    lines = (line for text in texts for line in text.splitlines())
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]
