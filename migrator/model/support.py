"""The names of what a migration adds to a project."""

import re

HELPER_PREFIX = "_tf1_"
# Their code depends on the project, so one that is there is not renewed.
FITTED_TO_PROJECT = frozenset({HELPER_PREFIX + "locate"})
# The file name of a support module. `stem` is that of the main one in its folder.
SUPPORT_MODULE = re.compile(r"(?P<stem>_tf1_(?:\w+_)?support)(?:_[a-z]\w*)?\.py")


def is_support_module(path: str) -> bool:
    return bool(SUPPORT_MODULE.fullmatch(path.rpartition("/")[2]))


RECORD_NAME = ".migrator.json"
UNFINISHED = "-unfinished"  # Ends the name of the list of writes that have begun.
