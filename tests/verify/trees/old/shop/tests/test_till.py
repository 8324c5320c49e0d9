"""A package of its own, a fixture, a data file, a flag and the environment."""
import os

import pytest
from absl import flags
from absl.testing import absltest

from .. import till

flags.DEFINE_integer("bags", 2, "Bags to pack.")


@pytest.mark.parametrize("count", [1, 2])
def test_total(discount, count):
    assert till.total(discount) * count == pytest.approx(3.5 * count)


def test_unknown_discount():
    with pytest.raises(TypeError, match="half"):
        till.total("half")


class Surroundings(absltest.TestCase):

    def test_flag_and_temporary_folder(self):
        self.assertEqual(2, flags.FLAGS.bags)
        self.assertEqual([], os.listdir(self.create_tempdir().full_path))

    def test_environment(self):
        import on_python_path

        self.assertEqual("open", os.environ["SHOP_STATE"])
        self.assertEqual(7, on_python_path.ANSWER)
