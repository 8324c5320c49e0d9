def _tf1_tfp_parameter(owner, name):
    """An attribute. A distribution that was given its other parameter works this one out."""
    value = getattr(owner, name)
    worked_out = getattr(owner, name + "_parameter", None)
    return worked_out() if value is None and worked_out else value
