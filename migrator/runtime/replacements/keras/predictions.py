def _tf1_predict_proba(model):
    """model.predict_proba, which a Sequential no longer has."""

    def predict_proba(x, batch_size=32, verbose=0):
        return model.predict(x, batch_size=batch_size, verbose=verbose)

    return getattr(model, "predict_proba", predict_proba)


def _tf1_predict_classes(model):
    """model.predict_classes, which a Sequential no longer has. One output is cut at a half."""

    def predict_classes(x, batch_size=32, verbose=0):
        scores = model.predict(x, batch_size=batch_size, verbose=verbose)
        return (scores > 0.5).astype("int32") if scores.shape[-1] == 1 else scores.argmax(-1)

    return getattr(model, "predict_classes", predict_classes)
