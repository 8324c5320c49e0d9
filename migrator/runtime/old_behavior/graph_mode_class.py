from migrator.runtime.old_behavior.graph_mode import _tf1_graph_mode


def _tf1_graph_mode_class(*patches, except_for=(), inherited=False, **options):
    """Pins the tests that a class defines, or else the `inherited` ones."""
    pin = _tf1_graph_mode(*patches, lasting=False, **options)

    def decorate(cls):
        names = set(dir(cls)) - set(vars(cls)) if inherited else set(vars(cls))
        for name in sorted(names - {*except_for, "test_session"}):
            if not name.startswith(("test", "benchmark")):
                continue
            test = next(vars(c)[name] for c in cls.__mro__ if name in vars(c))
            if isinstance(test, (staticmethod, classmethod)):
                setattr(cls, name, type(test)(pin(test.__func__)))
            elif callable(test):
                setattr(cls, name, pin(test))
        return cls

    return decorate
