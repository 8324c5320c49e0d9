"""What a project's pytest settings say that a test is called."""

import shlex
from posixpath import splitext
from typing import Any

SETTINGS_NAMES = frozenset(
    {"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"}
    | {"pyproject.toml", "tox.ini", "setup.cfg"}
)
FILES, CLASSES, FUNCTIONS = KEYS = ("python_files", "python_classes", "python_functions")


def naming_in(name: str, text: str) -> dict[str, list[str]]:
    """The patterns that the file of that name gives. Raises `ValueError` if it is malformed."""
    import configparser

    try:
        settings = _settings(name, text)
        given = {key: settings[key] for key in KEYS if key in settings}
        return {
            key: shlex.split(v) if isinstance(v, str) else list(map(str, v))
            for key, v in given.items()
        }
    except (TypeError, AttributeError, configparser.Error) as error:
        raise ValueError(str(error)) from error


def _settings(name: str, text: str) -> dict[str, Any]:
    import configparser
    import tomllib

    suffix = splitext(name)[1]
    if suffix == ".toml":
        tables = tomllib.loads(text)
        table = tables.get("tool", tables).get("pytest", {})
        return dict(table.get("ini_options", table))
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text, name)
    section = "tool:pytest" if suffix == ".cfg" else "pytest"
    return dict(parser[section]) if parser.has_section(section) else {}
