import glob
import os

import tensorflow as tf


def _tf1_latest_event_file(base_dir):
    return max(glob.glob(os.path.join(base_dir, "events.*")), default=None)


def _tf1_latest_events(base_dir):
    path = _tf1_latest_event_file(base_dir)
    return tf.compat.v1.train.summary_iterator(path) if path else []


def _tf1_latest_summaries(base_dir):
    return [event for event in _tf1_latest_events(base_dir) if event.HasField("summary")]


def _tf1_to_summary_proto(summary_str):
    return tf.compat.v1.Summary.FromString(summary_str)


def _tf1_simple_values_from_events(events, tags):
    """The value that each of `tags` has at its highest step."""
    values = {}
    for event in sorted(events, key=lambda event: -event.step):
        for value in (each for each in event.summary.value if each.tag in tags):
            if not value.HasField("simple_value"):
                raise ValueError(f"Summary for {value.tag} is not a simple_value.")
            values.setdefault(value.tag, value.simple_value)
    return values


class _tf1_FakeSummaryWriter:
    """Keeps what is written, for `assert_summaries`. `install` makes it the default writer."""

    _real = None

    @classmethod
    def _swap(cls, new):
        from tensorflow.python.summary.writer import writer, writer_cache

        old = writer.FileWriter
        writer.FileWriter = writer_cache.FileWriter = new
        return old

    @classmethod
    def install(cls):
        if cls._real:
            raise ValueError("FakeSummaryWriter already installed.")
        cls._real = cls._swap(_tf1_FakeSummaryWriter)

    @classmethod
    def uninstall(cls):
        if not cls._real:
            raise ValueError("FakeSummaryWriter not installed.")
        cls._swap(cls._real)
        cls._real = None

    def __init__(self, logdir, graph=None):
        self._logdir, self._graph = logdir, graph
        self.summaries = self._summaries = {}
        self._added_graphs, self._added_meta_graphs, self._added_session_logs = [], [], []
        self._added_run_metadata = {}

    def assert_summaries(
        self,
        test_case,
        expected_logdir=None,
        expected_graph=None,
        expected_summaries=None,
        expected_added_graphs=None,
        expected_added_meta_graphs=None,
        expected_session_logs=None,
    ):
        from tensorflow.python.framework.test_util import assert_meta_graph_protos_equal

        if expected_logdir is not None:
            test_case.assertEqual(expected_logdir, self._logdir)
        if expected_graph is not None:
            test_case.assertTrue(expected_graph is self._graph)
        for step, expected in (expected_summaries or {}).items():
            test_case.assertTrue(step in self.summaries, f"No summary at step {step}")
            found = {v.tag: v.simple_value for each in self.summaries[step] for v in each.value}
            found.pop("global_step/sec", None)
            test_case.assertEqual(expected, found)
        if expected_added_graphs is not None:
            test_case.assertEqual(expected_added_graphs, self._added_graphs)
        if expected_added_meta_graphs is not None:
            test_case.assertEqual(len(expected_added_meta_graphs), len(self._added_meta_graphs))
            for pair in zip(expected_added_meta_graphs, self._added_meta_graphs):
                assert_meta_graph_protos_equal(test_case, *pair)
        if expected_session_logs is not None:
            test_case.assertEqual(expected_session_logs, self._added_session_logs)

    @staticmethod
    def _at(global_step, item):
        if global_step is not None and global_step < 0:
            raise ValueError(f"Invalid global_step {global_step}.")
        return item

    def add_summary(self, summ, current_global_step):
        parsed = _tf1_to_summary_proto(summ) if isinstance(summ, bytes) else summ
        self.summaries.setdefault(current_global_step, []).append(parsed)

    def add_graph(self, graph, global_step=None, graph_def=None):
        if graph_def is not None:
            raise ValueError(f"Unexpected graph_def {graph_def}.")
        self._added_graphs.append(self._at(global_step, graph))

    def add_meta_graph(self, meta_graph_def, global_step=None):
        self._added_meta_graphs.append(self._at(global_step, meta_graph_def))

    def add_session_log(self, session_log, global_step=None):
        self._added_session_logs.append(session_log)

    def add_run_metadata(self, run_metadata, tag, global_step=None):
        self._added_run_metadata[tag] = self._at(global_step, run_metadata)

    def flush(self):
        pass

    reopen = close = flush
