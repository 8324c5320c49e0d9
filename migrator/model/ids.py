"""Ids of tests and of conversions, as pytest spells them: `path::Class::test[parameters]`."""

_COLONS = "::"


def join_id(*parts: str) -> str:
    """Leaves out the parts that are empty."""
    return _COLONS.join(filter(None, parts))


def split_id(id: str) -> tuple[str, str]:
    """The file, and the name in it, which is empty for the whole file."""
    path, _, name = id.partition(_COLONS)
    return path, name


def file_of(id: str) -> str:
    return split_id(id)[0]


def name_in_file(id: str) -> str:
    return split_id(id)[1]


def parts_of(id: str) -> list[str]:
    return id.split(_COLONS)


def without_parameters(id: str) -> str:
    return id.partition("[")[0]


def class_of(id: str) -> str:
    """The id of a test's class, or of its file if it has none."""
    return without_parameters(id).rpartition(_COLONS)[0]
