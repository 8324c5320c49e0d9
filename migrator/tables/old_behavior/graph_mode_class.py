# mypy: ignore-errors
from migrator.tables.old_behavior.graph_mode import _tf1_graph_mode


def _tf1_graph_mode_class(*patches, except_for=(), **options):
    """Pins each test that a class defines, and none of its bases or heirs."""

    def decorate(cls):
        for name, test in list(vars(cls).items()):
            is_test = name.startswith(("test", "benchmark")) and callable(test)
            if is_test and name not in except_for:
                setattr(cls, name, _tf1_graph_mode(*patches, **options)(test))
        return cls

    return decorate
