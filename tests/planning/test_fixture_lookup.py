"""A fixture, a hook or another test is blamed only for the tests that it holds."""

import pytest
from driver import migrate

HEAD = "import pytest\nimport tensorflow as tf\n\n"
FED = "@pytest.fixture{}\ndef fed():\n    return tf.placeholder(tf.int32)\n\n"
PLAIN = "@pytest.fixture\ndef {}({}):\n    return 1\n\n"
CONFTEST = HEAD + FED.format("") + PLAIN.format("number", "") + PLAIN.format("chained", "fed")
AUTOUSE = HEAD + FED.format("(autouse=True)")


def mode_of(code, files=None, **options):
    files = {"conftest.py": CONFTEST, **(files or {}), "sub/test_a.py": HEAD + code}
    result = migrate(HEAD + code, "sub/test_a.py", files, **options)
    return next(test for test in result.tests if test.name.endswith("test_it"))


def asking(parameters="", decorator=""):
    return f"{decorator}\ndef test_it({parameters}):\n    assert 1\n"


IN_A_CLASS = "class TestA:\n    def test_it(self):\n        assert 1\n"
LATE = "def test_it(request):\n    assert request.getfixturevalue({})\n"
MARK = 'pytest.mark.usefixtures("fed")'


@pytest.mark.parametrize(
    ("code", "files"),
    [
        (asking("fed"), {}),
        (asking("*, chained"), {}),
        (asking(decorator=f"@{MARK}"), {}),
        (f"pytestmark = [{MARK}]\n{asking()}", {}),
        (f"@{MARK}\n{IN_A_CLASS}", {}),
        (f"needs = {MARK}\n{asking(decorator='@needs')}", {}),
        (
            f"import marks\n{asking(decorator='@marks.needs')}",
            {"marks.py": f"{HEAD}needs = {MARK}"},
        ),
        (LATE.format('"fed"'), {}),
        (LATE.format("request.param"), {}),
        (asking("x", '@pytest.mark.parametrize("x", [pytest.lazy_fixture("fed")])'), {}),
        (asking("fed", '@pytest.mark.parametrize("fed", [1], indirect=True)'), {}),
        (PLAIN.format("fed", "fed") + asking("fed"), {}),
        (asking("other"), {"sub/conftest.py": HEAD + FED.format('(name="other")')}),
        (f"from lib import fed as other\n{asking('other')}", {"lib.py": CONFTEST}),
        (asking(), {"conftest.py": AUTOUSE}),
        (asking(), {"conftest.py": "from lib import *", "lib.py": AUTOUSE}),
        (
            asking(),
            {"conftest.py": "pytest_plugins = ['lib']\n", "lib.py": AUTOUSE, "b.py": "import lib"},
        ),
        (asking(), {"setup.cfg": "[tool:pytest]\nusefixtures =\n    fed\n"}),
    ],
)
def test_a_test_that_gets_it_is_pinned_for_it(code, files):
    test = mode_of(code, files)
    assert (test.cause, test.cause_function) == ("pytest-fixture", "fed")


@pytest.mark.parametrize(
    ("code", "files"),
    [
        (asking("number, tmp_path"), {}),
        (asking("fed=None"), {}),
        (FED.format("").replace("fed", "setup") + asking(), {}),
        (asking("fed", '@pytest.mark.parametrize("fed", [1])'), {}),
        (PLAIN.format("fed", "") + asking("fed"), {}),
        (f"@{MARK}\ndef test_other():\n    pass\n{asking()}", {}),
        (LATE.format('"number"'), {}),
        (asking(), {"conftest.py": HEAD + FED.format('(scope="session")')}),
        (asking(), {"conftest.py": HEAD + FED.format("(autouse=False)")}),
        (asking(), {"conftest.py": AUTOUSE, "sub/conftest.py": HEAD + PLAIN.format("fed", "")}),
        (asking(), {"beside/conftest.py": AUTOUSE}),
        (asking(), {"lib.py": AUTOUSE, "test_b.py": "from lib import fed"}),
        (f"def setup_function():\n    tf.reset_default_graph()\n{IN_A_CLASS}", {}),
        (IN_A_CLASS + "    @pytest.fixture\n    def own(self):\n        return tf.ones(1)\n", {}),
        (f"{IN_A_CLASS}    ONES = tf.ones(1)\n", {}),
    ],
)
def test_a_test_that_does_not_get_it_is_eager(code, files):
    assert mode_of(code, files).mode == "eager"


def test_a_tensor_of_the_class_holds_the_test_that_uses_it():
    code = (
        IN_A_CLASS.replace("assert 1", "assert self.ONES[0] is not None")
        + "    ONES = tf.ones(1)\n"
    )
    for eager in (False, True):
        test = mode_of(code, eager=eager, try_bold=True)
        assert (test.cause, test.cause_place) == ("import-time-tensor", ("sub/test_a.py", 7))


SHARING = """\
def total(values):
    with tf.Session() as sess:
        return sess.run(tf.reduce_sum(lib.scale(values)))

def test_it():
    assert total([1]) == 1
"""


def test_a_namesake_in_another_file_is_no_user():
    files = {"b.py": "from math import total"}
    assert mode_of(SHARING, files, eager=True, try_bold=True).converted


def test_no_run_is_promised_where_a_neighbour_would_still_hold_the_test():
    neighbour = "def test_graph():\n    assert total([1]) and tf.get_collection('a') == []\n"
    assert mode_of(f"import lib\n{SHARING}", eager=True).refusal == "unproved"
    test = mode_of(f"import lib\n{SHARING}{neighbour}", eager=True)
    assert (test.cause, test.cause_function) == ("shared-code", "total")
