"""One source in, one `FileResult` out, with no I/O."""

from migrator.codemod.pipeline import migrate_source

__all__ = ["migrate_source"]
