"""What `--verify` runs the source on. A baseline that was named is used or refused."""

import dataclasses
from collections.abc import Iterator

from migrator.analysis.versions.evidence import Sign, evidence_of
from migrator.errors import ProjectError
from migrator.model.options import Options
from migrator.model.support import HELPER_PREFIX, is_support_module
from migrator.project.input.source import Input
from migrator.project.model import Kind
from migrator.project.run.earlier_migration import runs_on_tensorflow_2
from migrator.project.run.one_file import FileMigrator
from migrator.verify.model import Settings, VerifyError
from migrator.verify.run.named_python import executable, tensorflow_version, variables_for
from migrator.verify.stored.folder import StoredRecording

_FROM_THE_ORIGINAL = (
    "For evidence from TensorFlow 1, check out the original from version control and run "
    "`migrator verify ORIGINAL {source} --baseline-python {python}`"
)


def with_baseline(source: Input, options: Options, settings: Settings) -> Settings:
    if settings.recording:
        return _with_recording(source, options, settings)
    is_migrated = runs_on_tensorflow_2(source, options)
    if settings.baseline_python is None:
        return dataclasses.replace(settings, old_is_migrated=is_migrated)
    try:
        python = executable(settings.baseline_python)
        version = tensorflow_version(python, variables_for(python, settings.baseline_env))
    except VerifyError as error:
        raise ProjectError(str(error)) from error
    if version.startswith("2."):
        return dataclasses.replace(settings, old_is_migrated=is_migrated)
    if is_migrated:
        state = "is TensorFlow 2 code already"
        way_on = "Without --baseline-python, it is its own baseline, on TensorFlow 2"
    elif path := next(_migrated_files(source, options), None):
        state = f"is partly migrated already, as {path} is"
        way_on = "Finish the migration without --verify"
    else:
        return settings
    advice = _FROM_THE_ORIGINAL.format(source=source.root, python=settings.baseline_python)
    raise ProjectError(
        f"{source.root} {state}, so --baseline-python has no original to run, and nothing was "
        f"written. {way_on}. {advice}"
    )


def _with_recording(source: Input, options: Options, settings: Settings) -> Settings:
    assert settings.recording is not None
    try:
        manifest = StoredRecording(settings.recording, None).manifest
    except VerifyError as error:
        raise ProjectError(str(error)) from error
    commands = settings.commands or (() if settings.test_paths else tuple(manifest.commands))
    is_migrated = runs_on_tensorflow_2(source, options)
    return dataclasses.replace(
        settings, commands=commands, cwd=settings.cwd or manifest.cwd, old_is_migrated=is_migrated
    )


def _migrated_files(source: Input, options: Options) -> Iterator[str]:
    """A support module is none of them: it stays behind when the others are reverted."""
    project = FileMigrator(source, options).project
    for entry in source.entries:
        path = source.prefix + entry.path
        if source.memory.has_changed(path):
            yield entry.path
        elif entry.kind is Kind.PYTHON and not is_support_module(path):
            module = project.module(path) if HELPER_PREFIX in project.text(path) else None
            if module and evidence_of(module).first(Sign.MIGRATED):
                yield entry.path
