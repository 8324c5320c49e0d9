from migrator.runtime.old_behavior.around import _tf1_around


def _tf1_keras_losses(stack, minor):
    """Weights, masks and averages losses and metrics as standalone Keras did."""
    import contextlib
    import functools
    from unittest import mock

    import tensorflow.compat.v1 as v1
    from tf_keras.src import backend, losses, metrics
    from tf_keras.src.engine import training_generator_v1, training_utils_v1, training_v1
    from tf_keras.src.utils import losses_utils

    def rows(tensor):
        return v1.cast(v1.shape(tensor)[0], backend.floatx())

    def among_those_that_count(weights):
        return weights / v1.reduce_mean(v1.cast(v1.not_equal(weights, 0), weights.dtype))

    @_tf1_around(stack, training_v1.Model, "_prepare_total_loss")
    def total_loss(stock, self, masks):
        with contextlib.ExitStack() as scope:

            def swap(owner, name, value):
                scope.enter_context(mock.patch.object(owner, name, value))

            if minor > 2:  # Masked steps counted in the mean.
                unscaled = losses_utils.apply_mask
                swap(losses_utils, "apply_valid_mask", lambda *given: unscaled(*given[:3]))
            for end in self._training_endpoints if minor < 3 else ():
                if end.sample_weight is not None:
                    swap(end, "_sample_weight", among_those_that_count(end.sample_weight))
                if end.output_loss_metric is not None and end.output.shape.rank:
                    mean = functools.partial(end.output_loss_metric, sample_weight=rows(end.output))
                    swap(end, "_output_loss_metric", mean)
            return stock(self, masks)

    def take_cosine(module, sign):
        def cosine_proximity(y_true, y_pred):
            return sign * losses.cosine_similarity(y_true, y_pred)

        @_tf1_around(stack, module, "deserialize")
        def by_name(stock, name, *args, **kwargs):
            is_cosine = name in ("cosine", "cosine_proximity", "cosine_similarity")
            return cosine_proximity if is_cosine else stock(name, *args, **kwargs)

    take_cosine(losses, 1)
    take_cosine(metrics, 1 if minor < 3 else -1)
    sizes = []

    @_tf1_around(stack, training_generator_v1, "_make_execution_function")
    def step_of_generator(stock, model, mode, class_weight=None):
        def step(*batch):
            batch = batch[0] if len(batch) == 1 and isinstance(batch[0], list) else batch  # type: ignore[assignment]
            results = run(*batch)
            arrays = [each for each in v1.nest.flatten(batch) if getattr(each, "shape", ())]
            sizes[:] = [each.shape[0] for each in arrays[:1]]
            return results

        run = stock(model, mode, class_weight)
        return run if mode == "predict" else step

    if minor > 2:
        return

    @_tf1_around(stack, training_utils_v1.MetricsAggregator, "aggregate")
    def weigh_batches_by_size(stock, self, results, *bounds):
        if bounds or not sizes:
            return stock(self, results, *bounds)
        size = sizes.pop()
        if vars(self).get("_tf1_counted") is not self.results:  # Each epoch has a new list.
            self._tf1_counted, self.num_samples, self.use_steps = self.results, 0, False
        self.num_samples += size
        return stock(self, results, 0, size)

    @_tf1_around(stack, training_utils_v1, "call_metric_function")
    def mean_of_batches(stock, metric, y_true, y_pred=None, weights=None, mask=None):
        if type(metric) is not metrics.MeanMetricWrapper or not y_pred.shape.rank:
            return stock(metric, y_true, y_pred, weights, mask)
        scores = metric._fn(y_true, y_pred)
        if mask is not None:
            mask = v1.cast(mask, scores.dtype)
            scores *= mask / v1.reduce_mean(mask)
        if weights is not None:
            inner = list(range(weights.shape.rank, scores.shape.rank))
            scores = v1.reduce_mean(scores, inner) * among_those_that_count(weights)
        score = backend.mean(scores)
        with mock.patch.object(metric, "_fn", lambda y_true, y_pred: score):
            return metric(score, score, sample_weight=rows(y_pred))

    @_tf1_around(stack, backend, "_get_logits")
    def clip_probabilities(stock, output, from_logits, op_type, fn_name):
        if from_logits or op_type != "Sigmoid":
            return output, from_logits
        clipped = v1.clip_by_value(output, backend.epsilon(), 1 - backend.epsilon())
        return v1.log(clipped / (1 - clipped)), True
