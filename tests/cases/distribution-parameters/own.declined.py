import tensorflow_probability as tfp


class Head:
    def __init__(self, logits):
        self.logits = logits

    def die(self):
        return tfp.distributions.Categorical(self.logits)
