from tensorflow.contrib.framework.python.ops import variables


def step():
    return variables.get_or_create_global_step()
