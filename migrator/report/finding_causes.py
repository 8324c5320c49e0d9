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
