import os

import h5py


def _tf1_lib_h5_file(name, **options):
    """Without a mode, h5py 2 made a file that was not there, and wrote where it could."""
    import h5py

    is_read_only = os.path.exists(name) and not os.access(name, os.W_OK)
    try:
        return h5py.File(name, "r" if is_read_only else "a", **options)
    except OSError:  # It is open for reading already.
        return h5py.File(name, "r", **options)


def _tf1_py2_decode(value, encoding="utf-8", *arguments, **keywords):
    """`value.decode(...)`, where Python 3 may have decoded it already. ASCII is still checked."""
    if isinstance(value, str):
        if encoding.lower() != "ascii":
            return value
        value = value.encode("utf-8", "surrogatepass")
    return value.decode(encoding, *arguments, **keywords)


def read(path):
    with _tf1_lib_h5_file(path) as file:
        group = file["layer"]
        return (group["bias"][()],
                _tf1_py2_decode(group.attrs.get("name"), "utf8"))
