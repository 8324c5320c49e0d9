import pytest
import tensorflow as tf

from shop import prices


@pytest.fixture
def graph():
    with tf.Graph().as_default() as graph:
        yield graph


@pytest.fixture
def sess(graph):
    """A session for each test."""
    with tf.Session(graph=graph) as session:
        yield session


@pytest.fixture
def returned(request):
    session = tf.Session()
    request.addfinalizer(session.close)
    return session


@pytest.fixture
def basket(sess):
    return tf.constant([1.0, 2.0])


@pytest.fixture
def only_converted(returned):
    return tf.constant([4.0])


@pytest.fixture
def unknown():
    return tf.placeholder(tf.float32)


@pytest.fixture(scope="module")
def lasting():
    return tf.constant([3.0])


@pytest.fixture
def discount():
    return prices.Discount(0.5)
