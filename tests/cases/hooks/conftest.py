import asyncio
import inspect

from common.imported_fixtures import *

pytest_plugins = ["common.plugin"]


def pytest_pyfunc_call(pyfuncitem):
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        asyncio.run(pyfuncitem.obj())
        return True
