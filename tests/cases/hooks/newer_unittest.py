"""What came after Python 3.7, the last that has TensorFlow 1."""
import asyncio
import unittest

from probe import visit


def setUpModule():
    unittest.addModuleCleanup(visit, "module clean-up")


class ClassCleanUpTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(visit, "class clean-up")

    def test_nothing(self):
        pass


class CoroutineTest(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        visit("asyncSetUp")

    async def asyncTearDown(self):
        visit("asyncTearDown")

    async def later(self):
        visit("async clean-up")

    async def test_awaits(self):
        self.addAsyncCleanup(self.later)
        await asyncio.sleep(0)
        visit("coroutine")
