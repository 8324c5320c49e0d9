"""Holds the migrated code against what the supported releases have."""

from migrator.analysis.names.module import Module
from migrator.analysis.names.project import Project
from migrator.analysis.skips import skipped_lines
from migrator.analysis.versions.missing import Missing, missing_names
from migrator.knowledge import existence
from migrator.knowledge.symbols import look_up
from migrator.model.results import FileResult, Finding, Status
from migrator.planning.dialect import Dialect
from migrator.rules.base import File
from migrator.source.places import Versions
from migrator.source.source import Source

RULE = "missing-name"
_TITLES = {"tensorflow": "TensorFlow", "keras": "Keras", "tf_keras": "tf-keras", "numpy": "NumPy"}
# Their findings are about a name that is gone too.
_TOLD_BY = ("no-successor", "numpy-aliases", "estimator", "changed-methods", "dataset-methods")


def migrated_module(result: FileResult, file: File) -> Module | None:
    """None if it has nothing to do with TensorFlow or its neighbours."""
    module = file.module
    is_used = (each.dotted.partition(".")[0] in existence.PACKAGES for each in module.references)
    if not any(package in result.after for package in existence.PACKAGES) and not any(is_used):
        return None
    if result.status is Status.CHANGED:
        return Module(module.path, Source(result.after), _AfterMigration(file.project))
    return module


def missing_in(module: Module | None, result: FileResult, file: File) -> list[Finding]:
    """At the lines of the original."""
    if module is None:
        return []
    # Whoever wrote TensorFlow 2 chose the release, and may use what came with a later one.
    wanted = existence.NEWEST if file.read_as is Dialect.TF2 else existence.EVERY
    missing = [each for each in missing_names(module, file.project) if each.releases & wanted]
    if not missing:
        return []
    versions = Versions(*(text.encode(errors="replace") for text in (result.before, result.after)))
    told = {finding.line for finding in result.findings if finding.rule in _TOLD_BY}
    skipped = skipped_lines(module)
    lines = ((versions.old_line(each.line), each) for each in missing if each.line not in skipped)
    return [Finding(line, RULE, _message(each)) for line, each in lines if line not in told]


def _message(missing: Missing) -> str:
    package = missing.name.partition(".")[0]
    package = "keras" if missing.name.startswith("tensorflow.keras.") else package
    name, title = missing.name, _TITLES[package]
    if missing.releases == existence.EVERY:
        is_keras = "keras" in missing.name.split(".")
        advice = "tf-keras has most of Keras 2; else replace it" if is_keras else "replace it"
        return f"{name} is in no supported release of {title}: {advice}"
    series = {
        ".".join(getattr(release, package).split(".")[:2]): None
        for release in existence.releases_in(missing.releases)
    }
    return (
        f"{name} is not in {title} {', '.join(series)}: replace it or, if you will never run on "
        "such a release, mark it `# migrator: skip`"
    )


class _AfterMigration:
    """The other files are still as they were, so only what no rule renames is seen through."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def canonical(self, importer: str, dotted: str) -> str:
        passed_on = self._project.canonical(importer, dotted)
        is_whole_package = passed_on in existence.PACKAGES
        return passed_on if is_whole_package or _is_module_that_stays(passed_on) else dotted

    def star_provides(self, importer: str, module: str, name: str) -> bool | None:
        return self._project.star_provides(importer, module, name)


def _is_module_that_stays(dotted: str) -> bool:
    return look_up(dotted) is None and existence.importable_in(dotted) == existence.EVERY
