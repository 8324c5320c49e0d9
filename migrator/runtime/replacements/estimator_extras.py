from migrator.runtime.replacements.estimator import _tf1_estimator


class _tf1_estimator_extras:
    """Parts of `tf.contrib.estimator` and `tf.keras.estimator`, on top of the bridge."""

    # Unlike the heads of the canned models, these average their loss over the batch.
    _MEAN = "weighted_sum_over_batch_size"

    @staticmethod
    def binary_classification_head(
        weight_column=None,
        thresholds=None,
        label_vocabulary=None,
        loss_reduction=_MEAN,
        loss_fn=None,
        name=None,
    ):
        given = dict(locals())
        heads = _tf1_estimator("canned.head")
        return heads._binary_logistic_head_with_sigmoid_cross_entropy_loss(**given)

    @staticmethod
    def multi_class_head(
        n_classes,
        weight_column=None,
        label_vocabulary=None,
        loss_reduction=_MEAN,
        loss_fn=None,
        name=None,
    ):
        given = dict(locals())
        heads = _tf1_estimator("canned.head")
        return heads._multi_class_head_with_softmax_cross_entropy_loss(**given)

    @staticmethod
    def regression_head(
        weight_column=None,
        label_dimension=1,
        loss_reduction=_MEAN,
        loss_fn=None,
        inverse_link_fn=None,
        name=None,
    ):
        given = dict(locals())
        return _tf1_estimator("canned.head")._regression_head(**given)

    @classmethod
    def poisson_regression_head(
        cls,
        weight_column=None,
        label_dimension=1,
        loss_reduction=_MEAN,
        compute_full_loss=True,
        name=None,
    ):
        import tensorflow as tf

        def loss(labels, logits):
            return tf.nn.log_poisson_loss(labels, logits, compute_full_loss)

        return cls.regression_head(
            weight_column, label_dimension, loss_reduction, loss, tf.exp, name
        )

    @classmethod
    def logistic_regression_head(cls, weight_column=None, loss_reduction=_MEAN, name=None):
        import tensorflow as tf

        def loss(labels, logits):
            heads = _tf1_estimator("canned.head")
            checked = heads._assert_range(labels, 2, "Labels must be in range [0, 1]")
            return tf.nn.sigmoid_cross_entropy_with_logits(checked, logits)

        return cls.regression_head(weight_column, 1, loss_reduction, loss, tf.sigmoid, name)

    @staticmethod
    def clip_gradients_by_norm(optimizer, clip_norm):
        import tensorflow as tf

        class Clipping(tf.compat.v1.train.Optimizer):
            compute_gradients = staticmethod(optimizer.compute_gradients)
            get_slot = staticmethod(optimizer.get_slot)
            get_slot_names = staticmethod(optimizer.get_slot_names)

            def apply_gradients(self, grads_and_vars, global_step=None, name=None):
                pairs = list(grads_and_vars)
                clipped, _ = tf.clip_by_global_norm([pair[0] for pair in pairs], clip_norm)
                pairs = [(clipped[index], pair[1]) for index, pair in enumerate(pairs)]
                return optimizer.apply_gradients(pairs, global_step, name)

        return Clipping(False, "ClipByNorm" + optimizer.get_name())

    @staticmethod
    def model_to_estimator(*args, **kwargs):
        from tf_keras.api._v1.keras import estimator

        _tf1_estimator()
        return estimator.model_to_estimator(*args, **kwargs)
