import pytest

from migrator.workflow.try_conversions.module_mentions import Naming

FILES = {
    "conftest.py": b"pytest_plugins = ['plugin']",
    "plugin.py": b"",
    "pkg/__init__.py": b"from . import exported",
    "pkg/exported.py": b"",
    "pkg/a_test.py": b"from .base import Base",
    "pkg/base.py": "import größe".encode(),
    "pkg/größe.py": b"",
    "pkg/bas.py": b"",
    "other/conftest.py": b"",
    "other/b_test.py": b"import pkg.a_test",
}


def test_a_file_loads_what_it_names_and_what_stands_above_it():
    loaded = Naming(FILES, FILES.get).loaded_by(["pkg/a_test.py"])
    assert FILES.keys() - loaded == {"pkg/bas.py", "other/conftest.py", "other/b_test.py"}


@pytest.mark.parametrize(
    ("path", "others"),
    [
        ("pkg/größe.py", {"pkg/base.py", "pkg/a_test.py", "other/b_test.py"}),
        ("other/b_test.py", set()),
    ],
)
def test_a_file_is_loaded_by_those_that_name_it_through_any_others(path, others):
    assert Naming(FILES, FILES.get).loading({path}) == {path, *others}
