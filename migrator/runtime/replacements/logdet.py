def _tf1_logdet(matrix, name=None):
    """tf.linalg.logdet from a Cholesky factor, so that it is real for a complex matrix too."""
    import tensorflow as tf

    with tf.name_scope(name or "logdet"):
        diagonal = tf.linalg.diag_part(tf.linalg.cholesky(matrix))
        return 2.0 * tf.reduce_sum(tf.math.log(tf.math.real(diagonal)), -1)
