def _tf1_around(stack, owner, name):
    """Until `stack` is closed, the decorated function gets the calls of `owner.name`.

    Its first argument is what it replaces.
    """
    from unittest import mock

    def install(function):
        stock = getattr(owner, name)

        def patched(*args, **kwargs):
            return function(stock, *args, **kwargs)

        patched.__wrapped__ = stock  # type: ignore[attr-defined]
        stack.enter_context(mock.patch.object(owner, name, patched))

    return install
