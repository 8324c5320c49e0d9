"""Commands from settings above the tree."""

import pytest

from migrator.settings import load_settings
from migrator.verify.check.settings import checker_settings
from migrator.verify.model import VerifyError


def test_one_for_another_tree_is_passed_over_and_a_mistyped_one_is_refused(write, workspace):
    def commands(*given):
        write({"pyproject.toml": f"[tool.migrator]\nrun = {list(given)}\n"})
        return checker_settings(load_settings(workspace / "one"), workspace / "one").commands

    write({"one/train.py": "", "two/fit.py": ""})
    assert commands("train.py --steps 2", "fit.py") == ("train.py --steps 2",)
    with pytest.raises(VerifyError, match=r"trian\.py: no such file"):
        commands("trian.py")
