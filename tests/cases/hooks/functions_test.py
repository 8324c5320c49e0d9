import asyncio
import functools
import os
from unittest import mock

import pytest
import tensorflow as tf

from probe import visit


def pytest_generate_tests(metafunc):
    if "generated" in metafunc.fixturenames:
        metafunc.parametrize("generated", [visit("pytest_generate_tests")], ids=["x"])


def in_own_graph(test):
    @functools.wraps(test)
    def wrapper():
        with tf.Graph().as_default():
            visit("decorator")
        test()

    return wrapper


def make_test(name):
    def test(*_):
        visit("made " + name)

    return test


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.filterwarnings("ignore")
def test_parametrized(size, tmp_path):
    visit("parametrized %d" % size)


def test_generated(generated):
    assert type((generated * 2).shape[0]) is not int


@mock.patch("os.getcwd", return_value="here")
@mock.patch.dict(os.environ, PLACE="patched")
def test_patched(getcwd, tmp_path):
    visit(os.environ["PLACE"] + " " + os.getcwd())


@pytest.mark.xfail(strict=True, raises=ZeroDivisionError)
def test_expected_to_fail():
    visit("xfail")
    1 / 0


def test_skips_itself():
    visit("skip")
    pytest.skip("on purpose")


def test_fails():
    with tf.Session():
        assert visit("failure") is None


@in_own_graph
def test_decorated():
    pass


async def test_awaits():
    await asyncio.sleep(0)
    visit("coroutine")


test_assigned = make_test("by assignment")
globals()["test_stored"] = make_test("through globals")


class TestKinds:
    @staticmethod
    def test_static():
        visit("static test")

    @classmethod
    def test_of_class(cls):
        visit("class method as test")


class TestMade:
    test_assigned = make_test("in a class")


setattr(TestMade, "test_set", make_test("by setattr"))
