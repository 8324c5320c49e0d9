"""Chooses the summary that suits the stream."""

from typing import TextIO

import click

from migrator.project.model import Migration
from migrator.report.terminal import summary_lines
from migrator.report.text import printable, use_colour


def print_summary(
    migration: Migration,
    stream: TextIO,
    *,
    check: bool = False,
    all_findings: bool = False,
    closing: str = "",
) -> None:
    """A pipe gets a line for each finding. So does one file, whose run should start at once."""
    if stream.isatty() and len(migration.files) > 1:
        from migrator.report.screen import print_screen

        print_screen(migration, stream, check=check, everything=all_findings, closing=closing)
        return
    for line in summary_lines(migration, check, all_findings):
        click.echo(line, stream, color=use_colour(stream))
    if closing:
        click.echo(printable(closing), stream)
