import contextlib

from migrator.runtime.old_behavior.graph_mode import _tf1_graph_mode


def _tf1_graph_mode_for(test, *patches, **options):
    """Stays in graph mode until `test` has been torn down."""
    stack = contextlib.ExitStack()
    test.addCleanup(stack.close)
    stack.enter_context(_tf1_graph_mode(*patches, lasting=False, **options))
