import functools

from migrator.runtime.old_behavior.graph_mode_for import _tf1_graph_mode_for


def _tf1_graph_mode_from_set_up(*patches, **options):
    """Pins a test whose setUp builds ops, by setting it up again in the graph."""

    def decorate(test):
        @functools.wraps(test)
        def pinned(self, *args, **kwargs):
            self.tearDown()
            self.doCleanups()
            _tf1_graph_mode_for(self, *patches, **options)
            self.setUp()
            return test(self, *args, **kwargs)

        return pinned

    return decorate
