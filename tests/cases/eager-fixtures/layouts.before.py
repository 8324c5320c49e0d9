import pytest
import tensorflow as tf

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("fresh")]


@pytest.fixture
def fresh():
    yield
    tf.reset_default_graph()


@pytest.fixture
def sess(request):
    session = tf.Session()

    def close():
        session.close()

    request.addfinalizer(close)
    return session


def test_first(sess, tmp_path):  # Of two.
    assert sess.run(tf.add(1, 2)) == 3


def test_last(tmp_path,
              sess: tf.Session) -> None:
    assert sess.run(tf.add(1, 2)) == 3


def test_keyword(*, sess): assert sess.run(tf.add(1, 2)) == 3


@pytest.mark.usefixtures("tmp_path", "sess")
class TestMarked:
    @pytest.fixture(autouse=True)
    def graph(self, fresh):
        with tf.Graph().as_default():
            yield

    def test_method(self, sess, n=1):
        assert sess.run(tf.add(n, 2)) == 3
