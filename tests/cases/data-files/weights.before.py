import h5py


def read(path):
    with h5py.File(path) as file:
        group = file["layer"]
        return group["bias"].value, group.attrs.get("name").decode("utf8")
