"""A link to TensorFlow 1 code outside the tree is a finding, until that code is migrated."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("target", ["lib", "lib/deep", "lib/deep/a.py", "."])
def test_link_to_old_code(cli, write, old, target):
    write({"lib/deep/a.py": old, "src/data.txt": ""})
    Path("src/shared").symlink_to(f"../{target}")
    (finding,) = cli("src", "--check", "--json=-").files["shared"]["findings"]
    assert finding["rule"] == "link"
    cli("lib", "--in-place")
    assert cli("src", "--check").status == 0


def test_links_that_leave_nothing_to_do(cli, write, old):
    modern = "import tensorflow as tf\n\ntf.random.set_seed(1)\n"
    write({"data/a.csv": "tensorflow", "modern/a.py": modern, "lib/a.py": old, "src/sub/a.py": old})
    write({"pyproject.toml": '[tool.migrator]\nexclude = ["src/lib/"]\n'})
    for name in ("data", "modern", "lib", "nowhere", "src/sub"):
        Path("src", name.replace("/", "_")).symlink_to(f"../{name}")
    assert cli("src", "dst").status == 0
