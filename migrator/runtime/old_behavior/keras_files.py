from migrator.runtime.old_behavior.around import _tf1_around


def _tf1_keras_files(stack):
    """Saves as HDF5 whatever the file's name, and trains on from a saved optimizer's state."""
    from tf_keras.src.saving import saving_api
    from tf_keras.src.saving.legacy import hdf5_format, save, saving_utils

    @_tf1_around(stack, saving_api, "get_save_format")
    def format_of_model(stock, path, save_format):
        return stock(path, save_format or "h5")

    @_tf1_around(stack, saving_api, "save_weights")
    def save_weights(stock, model, filepath, overwrite=True, save_format=None, **options):
        save.save_weights(model, filepath, overwrite, save_format or "h5", **options)

    @_tf1_around(stack, saving_api, "load_weights")
    def load_weights(stock, model, filepath, **options):
        return save.load_weights(model, filepath, **options)

    loaded = []

    @_tf1_around(stack, saving_utils, "try_build_compiled_arguments")
    def note_model(stock, model):
        loaded[:] = [model]
        stock(model)

    @_tf1_around(stack, hdf5_format, "load_optimizer_weights_from_hdf5_group")
    def read_state(stock, file):
        model, values = loaded.pop(), stock(file)
        model._make_train_function()  # Only its variables are trained with.
        optimizer = model.optimizer
        if len(values) == len(optimizer.weights) + 1:  # 2.3 saved the step of every optimizer.
            optimizer.weights.insert(0, optimizer.iterations)
        elif len(values) < len(optimizer.weights) and hasattr(optimizer, "m_schedule"):
            values.insert(1, optimizer.get_weights()[1])  # 2.2 did not save Nadam's schedule.
        return values
