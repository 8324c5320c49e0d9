import h5py
import yaml


def read(path, text, row):
    return h5py.File(path, "r"), yaml.load(text, yaml.SafeLoader), text.decode(), row[0].value
