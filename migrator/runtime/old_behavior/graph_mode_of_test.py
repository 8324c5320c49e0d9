import functools

from migrator.runtime.old_behavior.graph_mode import _tf1_graph_mode


def _tf1_graph_mode_of_test(*patches, skip_if_eager=False, **options):
    """Pins a fixture or hook of pytest only while it serves a test that is pinned."""
    import inspect

    def is_in_a_graph(test):
        import tensorflow as tf

        while hasattr(test, "__wrapped__"):
            if "_tf1_graph_mode" in getattr(test, "__globals__", ()):
                return True
            test = test.__wrapped__
        return not tf.executing_eagerly()

    def decorate(function):
        pinned = _tf1_graph_mode(*patches, **options)(function)
        signature = inspect.signature(function)
        names = list(signature.parameters)

        def run(test, *args, **kwargs):
            if is_in_a_graph(test):
                return pinned(*args, **kwargs)
            if not skip_if_eager:
                return function(*args, **kwargs)
            return iter([None]) if inspect.isgeneratorfunction(function) else None

        def plain(*args, request=None, **kwargs):
            own = {"request": request} if "request" in names else {}
            return run(request and request.function, *args, **kwargs, **own)

        def generator(*args, **kwargs):
            yield from plain(*args, **kwargs)

        # pytest hands a hook the test if its code object has room for that.
        # A fixture may have the name of a hook, and gets keywords.
        def of_method(self, test=None, **kwargs):
            if "request" in kwargs:
                return plain(self, **kwargs)
            return run(test, *[self, test][: len(names)])

        def of_function(test=None, **kwargs):
            if "request" in kwargs:
                return plain(**kwargs)
            return run(test, *[test][: len(names)])

        wrapper = plain
        if inspect.isgeneratorfunction(function):
            wrapper = generator
        elif function.__name__ in ("setup_method", "teardown_method"):
            wrapper = of_method  # type: ignore[assignment]
        elif function.__name__ in ("setup_function", "teardown_function"):
            wrapper = of_function  # type: ignore[assignment]
        functools.update_wrapper(wrapper, function)
        if "request" not in names:
            request = inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY)
            parameters = sorted([*signature.parameters.values(), request], key=lambda p: p.kind)
            wrapper.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        return wrapper

    return decorate
