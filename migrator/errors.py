"""The error that ends a run with a message instead of a traceback."""


class ProjectError(Exception):
    """Bad paths, settings or stored state. The message names the cause and what to do."""
