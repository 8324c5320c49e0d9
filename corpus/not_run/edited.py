"""Migrated, and then robbed of a helper."""

MAJOR = _tf1_version.partition(".")[0]  # noqa: F821
