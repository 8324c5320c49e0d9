"""Matrices, under the names that they had at the top of the package."""

import numpy as np
import tensorflow as tf

COVARIANCE = np.array([[4.0, 2.0], [2.0, 3.0]])


class LinearAlgebraTest(tf.test.TestCase):
    def test_cholesky(self):
        self.assertAllClose(np.linalg.cholesky(COVARIANCE), self.evaluate(tf.cholesky(COVARIANCE)))

    def test_triangular_solve(self):
        lower = np.tril(COVARIANCE)
        inverse = tf.matrix_triangular_solve(lower, tf.eye(2, dtype=tf.float64))
        self.assertAllClose(np.linalg.inv(lower), self.evaluate(inverse))

    def test_log_determinant(self):
        self.assertAllClose(np.log(8), self.evaluate(tf.linalg.logdet(tf.constant(COVARIANCE))))

    def test_diagonals(self):
        diagonal = tf.matrix_diag_part(COVARIANCE)
        self.assertAllEqual([[4, 0], [0, 3]], self.evaluate(tf.diag(diagonal)))
        self.assertAllEqual([[[4, 0], [0, 3]]], self.evaluate(tf.matrix_diag([diagonal])))

    def test_trace(self):
        self.assertEqual(7, self.evaluate(tf.trace(COVARIANCE)))

    def test_norm_of_rows(self):
        lengths = tf.norm([[3.0, 4.0], [0.0, 2.0]], axis=1, keep_dims=True)
        self.assertAllClose([[5], [2]], self.evaluate(lengths))

    def test_einsum(self):
        matrix = tf.constant(COVARIANCE)
        product = tf.einsum("ij,kj->ik", matrix, matrix)
        self.assertAllClose(COVARIANCE.dot(COVARIANCE.T), self.evaluate(product))

    def test_tensordot(self):
        self.assertAllClose(33, self.evaluate(tf.tensordot(COVARIANCE, COVARIANCE, 2)))

    def test_spectrum_of_a_constant(self):
        self.assertAllClose([4, 0, 0], self.evaluate(tf.signal.rfft(tf.ones([4]))))
