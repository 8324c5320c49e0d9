import math

import tensorflow as tf


class _tf1_SignOptimizer(tf.compat.v1.train.Optimizer):
    """Scales each step by whether the gradient has the sign of its moving average."""

    def __init__(self, learning_rate, beta, sign_decay_fn, use_locking, name):
        super().__init__(use_locking, name)
        self._lr, self._beta, self._sign_decay_fn = learning_rate, beta, sign_decay_fn

    def apply_gradients(self, grads_and_vars, global_step=None, name=None):
        self._sign_decay = self._sign_decay_fn(global_step) if self._sign_decay_fn else 1.0
        return super().apply_gradients(grads_and_vars, global_step, name)

    def _create_slots(self, var_list):
        for variable in var_list:
            self._zeros_slot(variable, "m", self._name)

    def _apply_dense(self, grad, var):
        grad, slot = tf.convert_to_tensor(grad), self.get_slot(var, "m")
        rate, beta, decay = (
            tf.cast(x, grad.dtype) for x in (self._lr, self._beta, self._sign_decay)
        )
        average = slot.assign(beta * slot + (1 - beta) * grad, self._use_locking)
        scale = self._scale(decay * tf.sign(grad) * tf.sign(average))
        return tf.group(var.assign_sub(rate * scale * grad, self._use_locking))

    _resource_apply_dense = _apply_sparse = _apply_dense


class _tf1_PowerSignOptimizer(_tf1_SignOptimizer):
    """Multiplies or divides each step by `base`."""

    def __init__(
        self,
        learning_rate=0.1,
        base=math.e,
        beta=0.9,
        sign_decay_fn=None,
        use_locking=False,
        name="PowerSignOptimizer",
    ):
        super().__init__(learning_rate, beta, sign_decay_fn, use_locking, name)
        self._logbase = math.log(base)

    def _scale(self, agreement):
        return tf.exp(self._logbase * agreement)


class _tf1_AddSignOptimizer(_tf1_SignOptimizer):
    """Multiplies each step by `alpha` plus or minus one."""

    def __init__(
        self,
        learning_rate=0.1,
        alpha=1.0,
        beta=0.9,
        sign_decay_fn=None,
        use_locking=False,
        name="AddSignOptimizer",
    ):
        super().__init__(learning_rate, beta, sign_decay_fn, use_locking, name)
        self._alpha = alpha

    def _scale(self, agreement):
        return tf.cast(self._alpha, agreement.dtype) + agreement


class _tf1_RowAdam(tf.compat.v1.train.AdamOptimizer):
    """Adam with a rule of its own, `_apply_rows`, for the rows of a sparse gradient."""

    def _settings(self, var):
        """The corrected rate, both betas and epsilon."""
        given = self._lr_t, self._beta1_t, self._beta2_t, self._epsilon_t
        values = (*self._get_beta_accumulators(), *given)
        first, second, rate, *rest = (tf.cast(each, var.dtype.base_dtype) for each in values)
        return rate * tf.sqrt(1 - second) / (1 - first), *rest

    def _apply_sparse(self, grad, var):
        return self._resource_apply_sparse(grad.values, var, grad.indices)

    def _resource_apply_sparse(self, grad, var, indices):
        step, *updates = self._apply_rows(grad, var, indices)
        return tf.group(var.scatter_sub(tf.IndexedSlices(step, indices)), *updates)


class _tf1_LazyAdamOptimizer(_tf1_RowAdam):
    """Leaves alone the rows that a sparse gradient does not have."""

    def _apply_rows(self, grad, var, rows):
        rate, beta1, beta2, epsilon = self._settings(var)
        m, v = self.get_slot(var, "m"), self.get_slot(var, "v")
        mean = beta1 * tf.gather(m, rows) + (1 - beta1) * grad
        square = beta2 * tf.gather(v, rows) + (1 - beta2) * tf.square(grad)
        return (
            rate * mean / (tf.sqrt(square) + epsilon),
            m.scatter_update(tf.IndexedSlices(mean, rows)),
            v.scatter_update(tf.IndexedSlices(square, rows)),
        )


class _tf1_NadamOptimizer(_tf1_RowAdam):
    """Adam with Nesterov's momentum."""

    def _apply_with(self, kernel, grad, *variables):
        given = self._lr_t, self._beta1_t, self._beta2_t, self._epsilon_t
        settings = (tf.cast(each, grad.dtype) for each in (*self._get_beta_accumulators(), *given))
        names = "var m v beta1_power beta2_power lr beta1 beta2 epsilon"
        inputs = dict(zip(names.split(), (*variables, *settings)))
        return tf.group(
            kernel(**inputs, grad=grad, use_locking=self._use_locking, use_nesterov=True)
        )

    def _apply_dense(self, grad, var):
        slots = self.get_slot(var, "m"), self.get_slot(var, "v")
        return self._apply_with(tf.raw_ops.ApplyAdam, grad, var, *slots)

    def _resource_apply_dense(self, grad, var):
        handles = (each.handle for each in (var, self.get_slot(var, "m"), self.get_slot(var, "v")))
        return self._apply_with(tf.raw_ops.ResourceApplyAdam, grad, *handles)

    def _apply_rows(self, grad, var, rows):
        rate, beta1, beta2, epsilon = self._settings(var)

        def renewed(name, beta, news):
            slot = self.get_slot(var, name)
            with tf.control_dependencies([slot.assign(beta * slot, self._use_locking)]):
                added = slot.scatter_add(tf.IndexedSlices((1 - beta) * news, rows))
            return tf.gather(tf.convert_to_tensor(added), rows)  # As a tensor it awaits the sum.

        mean, square = renewed("m", beta1, grad), renewed("v", beta2, tf.square(grad))
        return [rate * (beta1 * mean + (1 - beta1) * grad) / (tf.sqrt(square) + epsilon)]


class _tf1_DecoupledWeightDecayExtension:
    """Ahead of an optimizer among a class's bases, it shrinks variables before each step."""

    def __init__(self, weight_decay, **kwargs):
        self._weight_decay, self._decayed = weight_decay, set()
        super().__init__(**kwargs)

    def minimize(self, *args, decay_var_list=None, **kwargs):
        # TensorFlow 1.15 lost the list here too; only `apply_gradients` heeds it.
        return super().minimize(*args, **kwargs)  # type: ignore[misc]

    def apply_gradients(self, grads_and_vars, global_step=None, name=None, decay_var_list=None):
        self._decayed = {variable.ref() for variable in decay_var_list or ()}
        return super().apply_gradients(grads_and_vars, global_step=global_step, name=name)  # type: ignore[misc]

    def _after_decay(self, var, rows=None):
        if self._decayed and var.ref() not in self._decayed:
            return tf.control_dependencies([])
        if rows is None:
            return tf.control_dependencies([var.assign_sub(self._weight_decay * var)])
        loss = tf.IndexedSlices(self._weight_decay * tf.gather(var, rows), rows)
        return tf.control_dependencies([var.scatter_sub(loss)])

    def _apply_dense(self, grad, var):
        with self._after_decay(var):
            return super()._apply_dense(grad, var)  # type: ignore[misc]

    def _resource_apply_dense(self, grad, var):
        with self._after_decay(var):
            return super()._resource_apply_dense(grad, var)  # type: ignore[misc]

    def _apply_sparse(self, grad, var):
        with self._after_decay(var, grad.indices):
            return super()._apply_sparse(grad, var)  # type: ignore[misc]

    def _resource_apply_sparse(self, grad, var, indices):
        with self._after_decay(var, indices):
            return super()._resource_apply_sparse(grad, var, indices)  # type: ignore[misc]


def _tf1_extend_with_decoupled_weight_decay(base_optimizer):
    bases = _tf1_DecoupledWeightDecayExtension, base_optimizer
    return type("OptimizerWithDecoupledWeightDecay", bases, {})


class _tf1_AdamWOptimizer(_tf1_DecoupledWeightDecayExtension, tf.compat.v1.train.AdamOptimizer):
    """Adam with weight decay that does not pass through its moments."""

    def __init__(
        self,
        weight_decay,
        learning_rate=0.001,
        beta1=0.9,
        beta2=0.999,
        epsilon=1e-8,
        use_locking=False,
        name="AdamW",
    ):
        adam = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon, "use_locking": use_locking}
        super().__init__(weight_decay, learning_rate=learning_rate, name=name, **adam)


class _tf1_MomentumWOptimizer(
    _tf1_DecoupledWeightDecayExtension, tf.compat.v1.train.MomentumOptimizer
):
    """Momentum with weight decay that does not pass through the velocity."""

    def __init__(
        self,
        weight_decay,
        learning_rate,
        momentum,
        use_locking=False,
        name="MomentumW",
        use_nesterov=False,
    ):
        own = {"momentum": momentum, "use_locking": use_locking, "use_nesterov": use_nesterov}
        super().__init__(weight_decay, learning_rate=learning_rate, name=name, **own)


class _tf1_MovingAverageOptimizer(tf.compat.v1.train.Optimizer):
    """Runs `opt`, and keeps a moving average of each variable that it trains."""

    def __init__(self, opt, average_decay=0.9999, num_updates=None, sequential_update=True):
        self._optimizer, self._sequential_update = opt, sequential_update
        self._ema = tf.train.ExponentialMovingAverage(average_decay, num_updates)
        self._partners = None

    def compute_gradients(self, *args, **kwargs):
        return self._optimizer.compute_gradients(*args, **kwargs)

    def apply_gradients(self, grads_and_vars, global_step=None, name=None):
        step = self._optimizer.apply_gradients(grads_and_vars, global_step=global_step, name=name)
        trained = [variable for grad, variable in grads_and_vars if grad is not None]
        with tf.control_dependencies([step] if self._sequential_update else []):
            averaging = self._ema.apply(trained)
        pairs = [(each.op.name, self._ema.average(each).op.name) for each in trained]
        self._partners = dict(pairs + [pair[::-1] for pair in pairs])
        return tf.group(step, averaging, name="train_with_avg")

    def swapping_saver(self, var_list=None, name="swapping_saver", **kwargs):
        """A saver that stores each average under its variable's name, and the other way round."""
        from tensorflow.python.training.saving.saveable_object_util import op_list_to_dict

        if self._partners is None:
            raise RuntimeError("Call apply_gradients or minimize before swapping_saver")
        saved = tf.compat.v1.global_variables() if var_list is None else var_list
        saved = saved if isinstance(saved, dict) else op_list_to_dict(saved)
        parts = [part for entry in saved.values() if isinstance(entry, list) for part in entry]
        known = saved | {part.op.name: part for part in parts}

        def partner(key):
            other = self._partners.get(key, key)  # type: ignore[union-attr]
            if other not in known:
                raise ValueError(f"Variable to swap {other} is not part of variables to save.")
            return known[other]

        swapped = {
            key: [partner(p.op.name) for p in entry] if isinstance(entry, list) else partner(key)
            for key, entry in saved.items()
        }
        return tf.compat.v1.train.Saver(swapped, name=name, **kwargs)
