"""Matches each dependency file of a tree with its code, and with the files installed with it."""

from collections.abc import Iterator
from posixpath import basename, dirname

from msgspec.structs import replace

from migrator.model.results import FileResult, Status
from migrator.project.dependencies.code import CodeTree, FolderCode, folders_above
from migrator.project.dependencies.locks import stale_lock
from migrator.project.dependencies.model import DependencyPlan, Problem
from migrator.project.dependencies.plan import plan_file
from migrator.project.dependencies.plan.draft import Company, tensorflow_in
from migrator.project.dependencies.reading import DependencyFile, read_files
from migrator.project.dependencies.rewriting import rewritten, with_problems
from migrator.project.dependencies.versions import EXACT, IMPLIED, SUPPORTED
from migrator.project.input.source import Input, read_module
from migrator.project.model import Outcome, pack
from migrator.source.encoding import encode
from migrator.storage.writing import digest

_MAIN_FILES = ("requirements.in", "requirements.txt", "environment.yml", "environment.yaml")


class Tree:
    def __init__(self, source: Input, outcomes: dict[str, Outcome], paths: list[str]) -> None:
        self._root = source.root
        self._files = read_files(source, outcomes, paths)
        self._code = CodeTree(source, outcomes)
        self._reach = {file: file.reach() for file in self._files}
        self._served = {
            self._code.scope_of(file.path)
            for file in self._files
            if any(each.names_tensorflow and not each.is_constraint for each in self._reach[file])
        }
        self._recipients = list(self._choose_recipients())

    def outcomes(self, locks: list[str]) -> dict[str, Outcome]:
        found = {path: outcome for path in locks if (outcome := self._stale_lock(path))}
        for file in self._files:
            if file.is_writable and (result := self._migrate(file)):
                is_changed = result.status is Status.CHANGED
                output = encode(result.after, file.encoding) if is_changed else None
                found[file.path] = Outcome(result, pack(output), digest(file.data))
                found[file.path].pack_texts()
        return found

    def _choose_recipients(self) -> Iterator[DependencyFile]:
        """Where no file names TensorFlow, one gets it, and from then on serves its folder."""
        for file in sorted(filter(_is_main, self._files), key=_precedence):
            is_free = self._served.isdisjoint(folders_above(file.path))
            can_take = file.is_writable and file.document and not file.is_constraint
            if is_free and can_take and self._is_for_tensorflow(file) and self._is_moving(file):
                self._served.add(self._code.scope_of(file.path))
                yield file

    def _stale_lock(self, path: str) -> Outcome | None:
        code = self._code.at(self._code.scope_of(path))
        if code.may_be_on_2 and not code.is_moving:
            return None
        text = (read_module(self._root / path) or b"").decode(errors="replace")
        if not (problem := stale_lock(path, text, code.needs)):
            return None
        outcome = Outcome(with_problems(FileResult(path, Status.COPIED, text, text), [problem]))
        outcome.pack_texts()
        return outcome

    def _migrate(self, file: DependencyFile) -> FileResult | None:
        if file.error:
            is_wanted = self._is_moving(file) and self._is_for_tensorflow(file)
            is_wanted &= file.result.status is not Status.CHANGED
            return with_problems(file.result, [file.error]) if is_wanted else None
        assert file.document
        if self._is_moving(file) and self._is_for_tensorflow(file):
            plan = self._plan(file)
            plan.problems += self._problems_elsewhere(file)
        elif any(
            p.written in (EXACT, SUPPORTED) for p in tensorflow_in(self._company(file).declared)
        ):
            # An earlier run wrote this pin, and what conflicts with it is still work to do.
            problems = self._plan(file).problems
            plan = DependencyPlan(problems=[each for each in problems if each.cause == "conflict"])
        else:
            return None
        return (
            rewritten(file.result, file.document, plan) if plan.has_edits or plan.problems else None
        )

    def _plan(self, file: DependencyFile) -> DependencyPlan:
        assert file.document
        company = self._company(file)
        company.needs = {need for code in self._code_for(file) for need in code.needs}
        company.needs |= {IMPLIED[name] for name in IMPLIED if company.installs(name)}
        company.additions = self._additions(file, company) if file.is_writable else []
        return plan_file(file.document, company)

    def _problems_elsewhere(self, file: DependencyFile) -> Iterator[Problem]:
        """A file that is not ours to write is reported where it is included."""
        for inclusion, other in file.included:
            outside = [each for each in self._reach[other] if not each.entry and not other.entry]
            plans = (self._plan(each) for each in outside if each.document)
            if any(plan.has_edits or plan.problems for plan in plans):
                message = (
                    f"{inclusion.path} has to change too, but is no part of this tree; migrate the "
                    "folder that holds both, or renew its pins by hand"
                )
                yield Problem(inclusion.line, "unwritable", message)

    def _users(self, file: DependencyFile) -> list[DependencyFile]:
        """Itself, and the files that include it."""
        return [other for other in self._files if file in self._reach[other]]

    def _together(self, file: DependencyFile) -> list[DependencyFile]:
        return list(dict.fromkeys(each for user in self._users(file) for each in self._reach[user]))

    def _alongside(self, file: DependencyFile) -> list[DependencyFile]:
        """For one such as `requirements-dev.txt`, the files that choose its TensorFlow."""
        if any(other.names_tensorflow for other in self._together(file)):
            return []
        folder = dirname(file.path)
        near = (other for other in self._files if dirname(other.path) == folder)
        return [each for other in near for each in self._reach[other] if each.names_tensorflow]

    def _code_for(self, file: DependencyFile) -> list[FolderCode]:
        """A file that serves only others is for their code."""
        own = self._code.scope_of(file.path)
        users = [user for user in self._users(file) if user is not file and user.entry]
        if not users or (file.entry and own == dirname(file.path)):
            return [self._code.at(own)]
        return [self._code.at(self._code.scope_of(user.path)) for user in users]

    def _is_moving(self, file: DependencyFile) -> bool:
        codes, pins = self._code_for(file), tensorflow_in(self._company(file).declared)
        is_on_1 = any(not pin.admits(">=2") for pin in pins) and not any(
            pin.written and not pin.admits("<2") for pin in pins if pin in file.declared
        )
        is_on_1 &= not any(code.may_be_on_2 for code in codes)
        return is_on_1 or any(code.is_moving for code in codes)

    def _is_for_tensorflow(self, file: DependencyFile) -> bool:
        """Not so the requirements of a folder such as `docs/`."""
        return any(other.names_tensorflow for other in self._together(file)) or any(
            self._code.scope_of(user.path) == dirname(user.path)
            or "requirements" in dirname(user.path).lower()
            for user in self._users(file)
        )

    def _company(self, file: DependencyFile) -> Company:
        company = Company([], is_constraint=file.is_constraint)
        together = self._together(file)
        for other in together + self._alongside(file):
            spared = other.spared()
            is_bound_only = other.is_constraint or other not in together
            company.spared += spared
            company.declared += [
                replace(each, is_constraint=True) if is_bound_only else each
                for each in other.declared
                if each not in spared
            ]
        for other in file.reach(always=True)[1:]:
            if other.is_writable and file not in self._reach[other]:
                company.included += other.declared
            else:
                company.included += set(other.declared) - set(tensorflow_in(other.declared))
        return company

    def _additions(self, file: DependencyFile, company: Company) -> list[str]:
        """A file that does not name TensorFlow gets them only where no other does."""
        assert file.document
        needs = sorted(company.needs)
        if file.names_tensorflow:
            return needs
        installed = file.reach(always=True)
        if any(other.names_tensorflow for other in installed):
            # They go beside that pin, unless it is in a file that we may not write.
            return [] if any(o.names_tensorflow and o.is_writable for o in installed) else needs
        if file in self._recipients:
            return ["tensorflow", *needs]
        if file.document.is_environment or not self._served.isdisjoint(folders_above(file.path)):
            return []
        return needs if file.document.notation or basename(file.path) == "setup.py" else []


def _is_main(file: DependencyFile) -> bool:
    return basename(file.path).lower() in _MAIN_FILES


def _precedence(file: DependencyFile) -> tuple[int, int]:
    return file.path.count("/"), _MAIN_FILES.index(basename(file.path).lower())
