"""Writes corpus/README.md: the families, the common names and the rules that the corpus covers."""

import ast
import re
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.common_names import LIST, names_in
from migrator.model.decisions import Decisions
from migrator.model.options import Options
from migrator.project.input.source import open_source
from migrator.project.rule_names import describe_rules
from migrator.project.run.remembering import remembering
from migrator.project.run.whole_tree import migrate_all
from migrator.settings import ProjectSettings

CORPUS = LIST.parent
PAGE = CORPUS / "README.md"
# These are written only once a run has shown what to write.
_SHOWN_BY_RUNS = {"updated-message": "not_run", "native": "native"}
_HEAD = """\
# The corpus

`tf1/` is TensorFlow 1 code, `tf2/` is its default migration, and `recorded/` is what `tf1/` did on
TensorFlow 1.15.5. `native/` has scripts before and after `--native`, and `not_run/` is only
migrated. [Contributing](../docs/contributing.md) says how to add to them.
`python -m benchmarks.corpus_coverage` writes this page.
"""


def rules_fired() -> dict[str, set[str]]:
    """The folders in which each rule changes or reports something."""
    bold = Options(eager=True, decided=Decisions(try_bold=True))
    found: dict[str, set[str]] = defaultdict(set)
    for tree, options in (("tf1", Options()), ("tf1", bold), ("tf2", bold), ("not_run", Options())):
        source = remembering(open_source(CORPUS / tree, ProjectSettings()), options)
        for path, outcome in migrate_all(source, options).items():
            folder = tree if tree == "not_run" else path.partition("/")[0]
            for rule in [each.rule for each in outcome.result.changes + outcome.result.findings]:
                found[rule].add(folder)
    return found


def tests_by_family() -> Counter[str]:
    found: Counter[str] = Counter()
    for path in sorted((CORPUS / "tf2").rglob("*test*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        names = [node.name for node in nodes if isinstance(node, ast.FunctionDef)]
        found[path.parent.name] += sum(bool(re.match("test.", name)) for name in names)
    return found


def missing_names() -> dict[str, float]:
    used = names_in(CORPUS / "tf1") + names_in(CORPUS / "not_run")
    listed = map(str.split, LIST.read_text(encoding="utf-8").splitlines())
    return {name: float(share) for name, share in listed if name not in used}


def page() -> str:
    families, fired, missing = tests_by_family(), rules_fired(), missing_names()
    count = len(LIST.read_text(encoding="utf-8").splitlines())
    lines = [_HEAD, "## Families\n", "| Folder | Test functions |", "|---|--:|"]
    lines += [f"| `{name}` | {tests} |" for name, tests in families.items()]
    lines += [f"| All | {families.total()} |", "", "## Names\n"]
    lines += [
        f"`{LIST.name}` has the {count} names that make up 95% of the uses in the benchmark's",
        f"projects, each project with the same weight. The corpus uses {count - len(missing)}.",
        *(f"It lacks `{name}` ({share:.2%})." for name, share in missing.items()),
    ]
    lines += ["", "## Rules\n", "| Rule | Fires in |", "|---|---|"]
    for rule in describe_rules():
        folders = sorted(fired[rule]) or [_SHOWN_BY_RUNS.get(rule, "nowhere")]
        lines.append(f"| `{rule}` | {', '.join(folders[:3])}{', ...' * bool(folders[3:])} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    Path(PAGE).write_text(page(), encoding="utf-8")
