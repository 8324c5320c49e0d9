import tensorflow as tf


class Runner:
    def experimental_run_v2(self, settings, dataset):
        self.auto_shard = settings.autotune
        return dataset.apply(tf.data.experimental.unbatch())


Runner().experimental_run_v2(None, None)
