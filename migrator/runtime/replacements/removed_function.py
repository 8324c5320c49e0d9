def _tf1_removed_function(name):
    """Stands in for the function `name`, which TensorFlow 2 lacks, where it is called."""
    raise NotImplementedError(name + " was removed from TensorFlow")
