"""Chooses the names whose effects are worked out, and one name for each object."""

from migrator.knowledge.store import COMPAT, MODULE, ROOT, VALUE
from tools.tables.listing import ApiListing, is_public, is_under, last, parent

_V2 = "tensorflow.compat.v2."
# The modules that tests import; the others are internals even to TensorFlow's own tests.
_PRIVATE = tuple(
    ROOT + name
    for name in """
        core.example python.client python.data.ops python.data.experimental.ops python.data.util
        python.data.kernel_tests python.eager python.framework python.layers python.lib.io
        python.ops python.platform python.summary python.training python.util python.keras.backend
        python.feature_column
    """.split()  # noqa: SIM905
)
# Classes whose functions are called on the class itself.
_NAMESPACE_CLASSES = ("data.Dataset", "compat.v2.data.Dataset", "RaggedTensor")


def aliases(old: ApiListing) -> dict[str, str]:
    """The chief name of the object behind each name."""
    names = set(filter(lambda name: _is_covered(old, name), old))
    chiefs = {}
    for name in names:
        same = [alias for alias in old.aliases(name) if alias in names]
        chiefs[name] = min(same, key=lambda alias: _rank(old, alias))
    return chiefs


def members(old: ApiListing) -> list[str]:
    return [
        f"{ROOT}{owner}.{member}"
        for owner in _NAMESPACE_CLASSES
        for member, signature in old.members(ROOT + owner).items()
        if signature
    ]


def is_api(name: str) -> bool:
    return is_public(name) or name.startswith(_V2)


def _is_covered(old: ApiListing, name: str) -> bool:
    if name.startswith(COMPAT) or name.endswith("_eager_fallback"):
        return False
    if is_api(name):
        return True
    if is_under(name, "tensorflow.contrib"):
        return name.count(".") <= 4 and "._" not in name and ".python." not in name
    if not is_under(name, *_PRIVATE):
        return False
    if old.shape(name) == MODULE:
        return name in old.modules
    is_ours = old.shape(name) == VALUE or old.home(name).startswith(ROOT)
    return is_ours and not last(name).startswith("_") and not parent(name).endswith("_grad")


def _rank(old: ApiListing, name: str) -> tuple[bool, bool, bool, bool, int, str]:
    is_own = old.home(name) in (parent(name), name)
    is_private = not is_api(name)
    is_borrowed = is_private and not is_own
    return not is_public(name), is_private, is_borrowed, ".keras." in name, name.count("."), name
