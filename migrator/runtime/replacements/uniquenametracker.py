from tensorflow.python.trackable import base as _tf1_trackable


class _tf1_UniqueNameTracker(_tf1_trackable.Trackable):
    """Saves objects under the name that is asked for, with a number if that is taken."""

    def __init__(self):
        self._tracked, self._numbers = {}, {}

    def track(self, trackable, base_name):
        if not isinstance(trackable, _tf1_trackable.Trackable):
            raise ValueError(f"Expected a trackable value, got {trackable}")
        name = base_name
        while name in self._tracked:
            self._numbers[base_name] = self._numbers.get(base_name, 0) + 1
            name = f"{base_name}_{self._numbers[base_name]}"
        self._tracked[name] = trackable
        return self._track_trackable(trackable, name)

    def _gathered(self, kind):
        return [each for held in self._tracked.values() for each in self._weights_of(held, kind)]

    @staticmethod
    def _weights_of(held, kind):
        if hasattr(held, "assign"):
            return [held] if held.trainable == (kind == "trainable_weights") else []
        return getattr(held, kind, [])

    layers = property(lambda self: [x for x in self._tracked.values() if hasattr(x, "weights")])
    trainable_weights = property(lambda self: self._gathered("trainable_weights"))
    non_trainable_weights = property(lambda self: self._gathered("non_trainable_weights"))
    weights = property(lambda self: self.trainable_weights + self.non_trainable_weights)
    variables, trainable_variables = weights, trainable_weights
    non_trainable_variables = non_trainable_weights
