"""Prints what re, pkg_resources, PyYAML and h5py give. It runs on Python 3.7 with h5py 2."""

import os
import re
import tempfile

import h5py
import pkg_resources
import yaml

TITLES = "|".join("(?i)" + each for each in ("mr", "ms"))
print(re.findall(r"x[(?s)]\(?m\)|" + TITLES, "MR Ms X?(M)"), re.sub(r"a b(?x)", "-", "ab a b"))
print(pkg_resources.parse_version("1.10") > pkg_resources.parse_version("1.9"))
print(os.path.basename(pkg_resources.resource_filename("json", "tool.py")))
print(bool(pkg_resources.resource_string("json.tool", "tool.py")), bool(pkg_resources.require("h5py>2")))
try:
    pkg_resources.get_distribution("no-such-thing")
except (pkg_resources.DistributionNotFound, ImportError):
    print("missing")
print(yaml.load("size: !!python/tuple [1, 2]"))

path = os.path.join(tempfile.mkdtemp(), "weights.h5")
with h5py.File(path) as written:
    written["bias"] = [1, 2]
    written.attrs["backend"], written.attrs["names"] = b"tf", [b"a", b"b"]
read = h5py.File(path, "r")
print(read.attrs["backend"].decode("utf8"), [name.decode() for name in read.attrs["names"]])
print(read["bias"].value.tolist())
