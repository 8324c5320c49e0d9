"""Writes docs/figures.md, and the README's table, from what the benchmarks printed."""

import re
from pathlib import Path

import msgspec

FOLDER = Path(__file__).parent
PAGE, README = (FOLDER.parents[1] / name for name in ("docs/figures.md", "README.md"))
EARLIER = "<!-- earlier -->\n"  # Starts a result that an earlier state of the tool gave.
_IN_README = re.compile(r"(?s)(?<=<!-- figures -->\n).*(?=<!-- /figures -->)")


class Figure(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    command: str
    remark: str = ""
    is_first_run: bool = False  # Its projects have been seen since, so it cannot be measured again.
    is_summary: bool = False  # It is written from the command's findings.
    headlines: dict[str, str] = {}  # For the README: by its words, a pattern for the result.


class Catalog(msgspec.Struct, forbid_unknown_fields=True):
    head: str
    figures: dict[str, Figure]


def catalog() -> Catalog:
    return msgspec.toml.decode((FOLDER / "figures.toml").read_bytes(), type=Catalog)


def result_file(name: str) -> Path:
    return FOLDER / "results" / f"{name}.md"


def page() -> str:
    parts = [catalog().head]
    for name, figure in catalog().figures.items():
        result = result_file(name).read_text(encoding="utf-8")
        parts += [f"## {figure.title}" + " †" * result.startswith(EARLIER)]
        parts += [f"```sh\n{figure.command}\n```", result.removeprefix(EARLIER), figure.remark]
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


def readme() -> str:
    rows = ["| Measure | Result |", "|---|--:|"]
    for name, figure in catalog().figures.items():
        for words, pattern in figure.headlines.items():
            found = re.search(pattern, result_file(name).read_text(encoding="utf-8"))
            if found is None:
                raise ValueError(f"{result_file(name)}: nothing matches {pattern}")
            rows.append(f"| {words} | {' of '.join(found.groups()[::-1])} |")
    return _IN_README.sub(lambda _: "\n".join(rows) + "\n", README.read_text(encoding="utf-8"))
