import shared_names
from shared_names import nest

flat = nest.flatten(shared_names.slim.get_variables())
