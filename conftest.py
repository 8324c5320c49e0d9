"""Runs corpus/ through the checker's plugin. `addopts` in pyproject.toml names the two trees."""

pytest_plugins = ["migrator.verify.plugin"]
