"""The parameters of a function, as the tables write them: `(a, b=1, *rest, c=?, **more)`."""

from functools import cache

from msgspec import Struct

UNKNOWN_DEFAULT = "?"


class Signature(Struct, frozen=True, eq=False):
    positional: tuple[str, ...]
    names: frozenset[str]  # Of every parameter that can be given by keyword.
    defaults: dict[str, str]  # As source text.
    takes_more_positionals: bool
    takes_more_keywords: bool

    def accepts(self, keyword: str) -> bool:
        return keyword in self.names or self.takes_more_keywords

    def changed_defaults(self, new: "Signature") -> dict[str, str]:
        """The defaults of this signature for which `new` has another plain value."""
        return {
            name: value
            for name, value in self.defaults.items()
            if _differ(value, new.defaults.get(name, value)) and name not in ("name", "scope")
        }

    def extends_to(self, new: "Signature") -> bool:
        """Whether every call that this signature accepts means the same to `new`."""
        return (
            new.positional[: len(self.positional)] == self.positional
            and all(new.accepts(name) for name in self.names)
            and not self.changed_defaults(new)
        )


def _differ(old: str, new: str) -> bool:
    # `None` and objects stand for a value that is worked out later; we cannot compare those.
    if {old, new} & {"None", UNKNOWN_DEFAULT} or not (old[0] in "'-" or _is_plain(old)):
        return False
    return old.removesuffix(".0") != new.removesuffix(".0")


def _is_plain(default: str) -> bool:
    return default[0].isdigit() or default in ("True", "False")


@cache
def parse_signature(text: str | None) -> Signature | None:
    """None for a module, a constant, or a callable that does not name its parameters."""
    if not text or not text.startswith("(") or text.startswith(("(*args, **", "(**")):
        return None
    positional, names, defaults = [], set(), {}
    keyword_only = more_positionals = more_keywords = False
    for part in filter(None, text[1:-1].split(", ")):
        name, _, default = part.partition("=")
        if name.startswith("**"):
            more_keywords = True
        elif name.startswith("*"):
            keyword_only, more_positionals = True, name != "*"
        else:
            names.add(name)
            if default:
                defaults[name] = default
            if not keyword_only:
                positional.append(name)
    return Signature(tuple(positional), frozenset(names), defaults, more_positionals, more_keywords)
