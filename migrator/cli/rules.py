"""`migrator rules`."""

import click

from migrator.project.rule_names import describe_rules, find_rule
from migrator.report.rule_reference import rule_list, rule_markdown, rule_text


@click.command()
@click.argument("rule", required=False)
@click.option("--markdown", is_flag=True, help="Print the reference that the docs hold.")
def command(rule: str | None, markdown: bool) -> None:
    """List the rules, or show RULE with its example."""
    if markdown:
        click.echo(rule_markdown([find_rule(rule)] if rule else describe_rules().values()))
    elif rule:
        click.echo(rule_text(find_rule(rule)))
    else:
        click.echo(rule_list(describe_rules().values()))
