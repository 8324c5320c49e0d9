"""The stable cause of a finding. The findings of one cause are mended in one way."""

import re

from migrator.model.results import Finding

# These rules report on many names, and start each message with the name.
_BY_FAMILY = {"no-successor"}
_BY_NAME = {
    "changed-arguments",
    "changed-methods",
    "contrib",
    "estimator",
    "keras",
    "moved-symbol",
    "names-in-strings",
    "numpy-aliases",
    "private-symbol",
    "standalone-keras",
}
_NAME = re.compile(r"\w*(?:\.\w+)+(?= )")
_ROOT = re.compile(r"^(?:tf|tensorflow)\.(?:compat\.v1\.)?|^\.")
# How many parts of a name say which package it was in.
_DEPTH = {"contrib": 2, "python": 3, "core": 3}
FAILING_TEST = "failing-test"
# By kind: its sign in the error, and what to do.
FAILURES = {
    "missing-name": (
        r"ModuleNotFoundError|ImportError|AttributeError: module|NameError",
        "A name or a package that it needs is not there; install or replace it",
    ),
    "needs-a-graph": (
        r"(?i)eager execution is enabled|(compatible|supported) with eager|graph is empty",
        "This code needs a graph; run it inside `tf.Graph().as_default()`",
    ),
    "changed-signature": (
        r"unexpected keyword argument|positional arguments? but|required positional argument",
        "The function takes other arguments now; adapt the call",
    ),
    "no-error": (r"not raised|DID NOT RAISE", "The error that it expects no longer comes"),
    "assertion": (r"AssertionError", "What it checks has changed; find out which side is right"),
}


def shared_message(cause: str) -> str:
    """For one whose findings each tell of another test. Else empty."""
    rule, _, kind = cause.partition(":")
    advice = f" {FAILURES[kind][1]}." if kind in FAILURES else ""
    return f"These tests passed before the migration, and no longer do.{advice}" * (
        rule == FAILING_TEST
    )


def finding_cause(finding: Finding) -> str:
    if finding.cause:
        return finding.cause
    match = _NAME.match(finding.message)
    if match is None or finding.rule not in _BY_FAMILY | _BY_NAME:
        return finding.rule
    name = _ROOT.sub("", match[0])
    return f"{finding.rule}:{_family(name) if finding.rule in _BY_FAMILY else name}"


def _family(name: str) -> str:
    """The package of a removed name, or the part of it that has advice of its own."""
    from migrator.knowledge.overrides.advice import ADVICE

    parts = name.split(".")
    advised = (n for n in range(len(parts), 0, -1) if ".".join(parts[:n]) in ADVICE)
    return ".".join(parts[: max(next(advised, 1), _DEPTH.get(parts[0], 1))])
