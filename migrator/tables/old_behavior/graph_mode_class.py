# mypy: ignore-errors
from migrator.tables.old_behavior.graph_mode import _tf1_graph_mode


def _tf1_graph_mode_class(*patches, **options):
    """Pins each test that a class defines, and none of its bases or heirs."""

    def decorate(cls):
        for name, test in list(vars(cls).items()):
            if name.startswith(("test", "benchmark")) and callable(test):
                setattr(cls, name, _tf1_graph_mode(*patches, **options)(test))
        return cls

    return decorate
