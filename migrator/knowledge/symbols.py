"""Looks up what becomes of a TensorFlow 1 name, from the generated facts and the overrides."""

from functools import cache
from itertools import takewhile

from msgspec.structs import replace

from migrator.knowledge import store
from migrator.knowledge.overrides.advice import ADVICE
from migrator.knowledge.overrides.equivalents import EQUIVALENTS, NEEDS_RANK, SAME_ENOUGH
from migrator.knowledge.overrides.estimator import bridged
from migrator.knowledge.overrides.moves import (
    DROPPED_ARGUMENTS,
    MOVES,
    PREVIEW_NAMESPACES,
    RENAMED_ARGUMENTS,
    RESHAPED,
    TEST_DECORATORS,
)
from migrator.knowledge.signature import Signature, parse_signature
from migrator.knowledge.store import COMPAT, KERAS_ROOTS, MODULE, ROOT
from migrator.knowledge.successor import Area, OldName, Successor


@cache
def look_up(dotted: str) -> OldName | None:
    """The symbol that `dotted` is or starts with; None if TensorFlow 2 takes it as it is.

    A name that neither version has gives a symbol without successors.
    """
    if dotted.startswith(COMPAT):
        return _under_compat(dotted.removeprefix(COMPAT))
    if not dotted.startswith(ROOT) or dotted.startswith("tensorflow.compat.v2"):
        return None
    symbol = _find(dotted.removeprefix(ROOT))
    return None if symbol is None or _is_unchanged(symbol) else symbol


@cache
def has_changed_members(dotted: str) -> bool:
    """Whether `dotted` is a public module that is still there, but not with all it had."""
    short = dotted.removeprefix("tensorflow").removeprefix(".")
    if not short:
        return True
    if store.v1().get(short) != MODULE or short == "compat" or look_up(dotted):
        return False
    return any(look_up(ROOT + name) for name in store.v1() if name.rpartition(".")[0] == short)


def contrib_members(module: str) -> list[str]:
    """The names right under a module of contrib that the tables list."""
    short = module.removeprefix(ROOT)
    names = {*store.moves(Area.CONTRIB), *MOVES} if _area(short) is Area.CONTRIB else ()
    return sorted(ROOT + name for name in names if name.rpartition(".")[0] == short)


def advice(dotted: str) -> str:
    """What a person can do about a name that has no successor."""
    short = dotted.removeprefix(COMPAT).removeprefix(ROOT)
    return next((ADVICE[name] for name in _prefixes(short) if name in ADVICE), ADVICE[""])


def _in_compat(short: str) -> str:
    """The name in `tf.compat.v1`. Importing its `app` by name loses `app.flags`, so avoid that."""
    return COMPAT + (short.removeprefix("app.") if short.startswith("app.flags") else short)


def _is_unchanged(symbol: OldName) -> bool:
    return symbol.successors[:1] == (Successor(symbol.name),)


def _prefixes(name: str) -> list[str]:
    """`a.b.c`, `a.b`, `a`."""
    parts = name.split(".")
    return [".".join(parts[:length]) for length in range(len(parts), 0, -1)]


def _area(short: str) -> Area:
    if f"{ROOT}{short}.".startswith(tuple(root + "." for root in KERAS_ROOTS)):
        return Area.KERAS
    return {
        "python": Area.PRIVATE,
        "core": Area.PRIVATE,
        "contrib": Area.CONTRIB,
        "estimator": Area.ESTIMATOR,
    }.get(short.partition(".")[0], Area.PUBLIC)


def _under_compat(short: str) -> OldName | None:
    """`compat.v1` keeps its meaning, but lost Keras, the Estimator and a few more."""
    symbol = _find(short) if short.partition(".")[0] not in ("python", "core", "compat") else None
    if symbol is None:
        return None
    name = symbol.name.removeprefix(ROOT)
    if symbol.area is not Area.PUBLIC:
        return replace(symbol, name=COMPAT + name, survives=False)
    if store.compat_v1(name) is None and name not in MOVES:
        return OldName(COMPAT + name, Area.PUBLIC, ()) if name in store.v1() else None
    last = symbol.successors[-1] if symbol.successors else None
    if last is None or last.signature is None:
        return None
    successors = (replace(last, name=COMPAT + name),)
    return replace(symbol, name=COMPAT + name, successors=successors, survives=True)


def _find(short: str) -> OldName | None:
    area = _area(short)
    for name in _prefixes(short):
        rest = short[len(name) :]
        if name in RESHAPED:
            signature, successor = RESHAPED[name]
            otherwise = [Successor(target)] if (target := MOVES.get(name)) else []
            return OldName(ROOT + name, area, (successor, *otherwise), parse_signature(signature))
        if name in PREVIEW_NAMESPACES:
            return OldName(
                ROOT + name, area, (Successor(PREVIEW_NAMESPACES[name]),), is_module=True
            )
        entry = _entry_for(name, area)
        if entry != name and (same := _find(entry)):
            return replace(same, name=ROOT + name, area=area, survives=False)
        known = _known(name, area)
        if known is None:
            continue
        if rest and (inner := _through_module(name, rest, known)):
            return inner
        if not rest or not known.is_module or _is_foreign(known):
            return known
        return _unlisted(name + "." + rest.split(".")[1], area, known)
    return _unlisted(short.partition(".")[0], area, None)


def _entry_for(short: str, area: Area) -> str:
    """The name under which the overrides know the same object, or else `short`."""
    if area not in (Area.CONTRIB, Area.PRIVATE) or short in MOVES:
        return short
    if short.startswith("contrib.slim.") and short in store.moves(area):
        return short  # Code that uses slim needs that package anyway.
    return _entries(area).get(store.original(short), short)


@cache
def _entries(area: Area) -> dict[str, str]:
    return {store.original(name): name for name in (*MOVES, *RESHAPED) if _area(name) is area}


def _through_module(short: str, rest: str, module: OldName) -> OldName | None:
    """For `array_ops.ops.Tensor`, where one private module had merely imported another."""
    if module.area is not Area.PRIVATE or not module.is_module or short in store.modules():
        return None
    target = (store.moves(Area.PRIVATE).get(short) or "").removeprefix(ROOT)
    inner = _find(target + rest) if target in store.modules() else None
    if inner is None or not inner.name.startswith(f"{ROOT}{target}."):
        return module
    return replace(inner, name=ROOT + short + inner.name[len(ROOT + target) :], survives=False)


def _is_foreign(module: OldName) -> bool:
    """Whether the module's names are somebody else's, which the tables do not list."""
    target = module.successors[0].name if module.successors else ""
    return target.startswith("tensorboard.") or target.endswith((".flags", ".test.mock"))


def _unlisted(short: str, area: Area, module: OldName | None) -> OldName | None:
    """A name that the tables of 1.15 do not have, in `module`."""
    if area is Area.PRIVATE:
        versions = store.modules()
        is_there = short in versions or "2" in versions.get(short.rpartition(".")[0], "")
        if is_there or module is None or module.survives:
            return None
    elif area is Area.PUBLIC:
        # Python's own attributes, and packages such as `tensorflow.tools` that are no API.
        word = short.rpartition(".")[2]
        if short in store.v2() or word.startswith("_") or word in _NOT_API or _is_later(short):
            return None
    elif area is Area.KERAS and short in store.v2():
        target = Successor("tf_keras" + short.removeprefix("keras"))
        return OldName(ROOT + short, area, (target,), survives=True)
    elif area is Area.KERAS and short.startswith("keras."):
        return None  # Perhaps new in Keras 3.
    is_gone = area in (Area.PRIVATE, Area.CONTRIB, Area.ESTIMATOR)
    return OldName(ROOT + short, area, (), is_unknown=not is_gone)


_NOT_API = frozenset({"compiler", "tools", "python", "dtensor", "v1", "v2", "tsl", "security"})


def _is_later(short: str) -> bool:
    """Whether it is under a name that TensorFlow 2 hands on to Keras 3, which we do not list."""
    return short.partition(".")[0] in ("losses", "metrics", "initializers", "optimizers")


def _known(short: str, area: Area) -> OldName | None:
    if found := bridged(short):
        return OldName(ROOT + short, Area.ESTIMATOR, (Successor(found[0]),), is_module=found[1])
    if short in MOVES:
        return _moved(short, area, MOVES[short])
    if area is Area.PUBLIC:
        return _public(short) if short in store.v1() else None
    if short in store.moves(area):
        return _moved(short, area, store.moves(area)[short])
    if area is not Area.PRIVATE:
        is_listed = short in store.v1() or (area is Area.CONTRIB and short in _contrib_modules())
        is_module = store.v1().get(short, MODULE) == MODULE
        return OldName(ROOT + short, area, (), is_module=is_module) if is_listed else None
    if ROOT + short in store.signatures() and short not in TEST_DECORATORS:
        return _moved(short, area, ROOT + short)
    if short not in store.modules():
        return None
    survives = "2" in store.modules()[short]
    successors = (Successor(ROOT + short),) * survives
    return OldName(ROOT + short, area, successors, is_module=True, survives=survives)


def _public(short: str) -> OldName:
    shape = store.v1()[short]
    compat = store.compat_v1(short)
    symbol = OldName(ROOT + short, Area.PUBLIC, (), parse_signature(shape), shape == MODULE)
    symbol = replace(symbol, survives=short in store.v2())
    if compat is None:
        return symbol
    if short in SAME_ENOUGH or (symbol.is_module and symbol.survives):
        return replace(symbol, successors=(Successor(symbol.name),))
    twin = None if symbol.is_module else store.twin(short)
    same = _with_signature(short, ROOT + twin if twin else _in_compat(short), shape, compat)
    if twin:
        return replace(symbol, successors=(same,))
    if short not in EQUIVALENTS:
        return replace(symbol, successors=(same,))
    equivalent = EQUIVALENTS[short]
    target = short if symbol.survives and short not in NEEDS_RANK else equivalent.name
    equivalent = replace(equivalent, name=ROOT + target, signature=_unambiguous(target))
    return replace(symbol, successors=(equivalent, same))


def _unambiguous(short: str) -> Signature | None:
    """The new signature, with only those positions that 1.15 read the same way.

    The rest are passed by keyword, or a second run would move them again.
    """
    old, new = parse_signature(store.v1().get(short)), parse_signature(store.v2()[short])
    if old is None or new is None:
        return new
    renamed = EQUIVALENTS[short].renamed if short in EQUIVALENTS else {}
    pairs = zip(old.positional, new.positional, strict=False)
    alike = takewhile(lambda pair: renamed.get(pair[0], pair[0]) == pair[1], pairs)
    return replace(new, positional=tuple(name for _, name in alike))


def _with_signature(short: str, target: str, old_shape: str, new_shape: str) -> Successor:
    old, new = parse_signature(old_shape), parse_signature(new_shape)
    if old is None or new is None or old.extends_to(new):
        return Successor(target)
    renamed = RENAMED_ARGUMENTS.get(short, {})
    return Successor(target, new, renamed, DROPPED_ARGUMENTS.get(short, frozenset()))


def _moved(short: str, area: Area, target: str | None) -> OldName:
    symbol = OldName(ROOT + short, area, (), survives=_survives(short, area, target))
    if target is None:
        has_members = any(name.startswith(short + ".") for name in MOVES)
        return replace(symbol, is_module=store.v1().get(short) == MODULE or has_members)
    onward = _onward(short, target)
    if onward is not None:
        area = onward.area if onward.area is Area.ESTIMATOR and onward.successors else area
        return _renaming(
            short, replace(onward, name=symbol.name, area=area, survives=symbol.survives)
        )
    old, new = store.signatures().get(target, ("", ""))
    successor = _with_signature(short, target, old, new)
    symbol = replace(symbol, successors=(successor,), signature=parse_signature(old))
    return _renaming(short, replace(symbol, is_module=_is_module(short, area, target)))


def _onward(short: str, target: str) -> OldName | None:
    """What becomes of `target`, where that is a name of 1.15 too."""
    name = target.removeprefix(ROOT)
    if name in (short, target) or target.startswith((COMPAT, "tensorflow.compat.v2.")):
        return None
    symbol = _find(name)
    return symbol if symbol and not symbol.is_unknown and symbol.name == target else None


def _renaming(short: str, symbol: OldName) -> OldName:
    """Renames keywords where the tables have no pair of signatures to go by."""
    if short not in RENAMED_ARGUMENTS or not symbol.successors:
        return symbol
    successors = (replace(each, renamed=RENAMED_ARGUMENTS[short]) for each in symbol.successors)
    return replace(symbol, successors=tuple(successors))


def _survives(short: str, area: Area, target: str | None) -> bool:
    if area is Area.KERAS:
        return short.startswith("keras") and short in store.v1()
    if area is Area.PUBLIC:
        return short in store.v2()
    # TensorFlow 2 carries a frozen copy of the old Keras, which some of its users import.
    is_keras = (target or "").startswith(("tf_keras", *KERAS_ROOTS))
    module = short if short in store.modules() else short.rpartition(".")[0]
    return target == ROOT + short or (is_keras and "2" in store.modules().get(module, ""))


def _is_module(short: str, area: Area, target: str) -> bool:
    if area is Area.KERAS:
        return store.v1().get(short) == MODULE
    if area is Area.PRIVATE:
        return short in store.modules() or target.removeprefix(ROOT) in store.modules()
    return short in _contrib_modules()


@cache
def _contrib_modules() -> frozenset[str]:
    entries = _entries(Area.CONTRIB)
    others = [name for name in store.other_names() if store.original(name) in entries]
    names = (*store.moves(Area.CONTRIB), *MOVES, *entries, *others)
    parents = {name.rpartition(".")[0] for name in names}
    modules = {prefix for name in parents for prefix in _prefixes(name)}
    return frozenset(modules | {"contrib.tensorboard.plugins.projector"})
