from pathlib import Path

from migrator.rules import all_rules

DOCS = Path(__file__).parents[2] / "docs"


def test_lists_every_rule(cli):
    listed = {line.split()[0] for line in cli("rules").out.splitlines()}
    assert listed == {rule.name for rule in all_rules()} | {
        "dependencies",
        "missing-name",
        "native",
        "python-2",
        "version-magic",
    }


def test_shows_one_rule_with_its_example(cli):
    shown = cli("rules", "version-magic").out
    assert "Why it is safe" in shown
    assert "Before:\n\n    %tensorflow_version 1.x\n" in shown


def test_the_reference_in_the_docs_is_current(cli):
    assert cli("rules", "--markdown").out == (DOCS / "rules.md").read_text("utf-8"), (
        "run: python -m migrator rules --markdown > docs/rules.md"
    )
