"""Other functions that the standard library has dropped since Python 3.7."""

import ast
import re
from collections.abc import Iterator

from migrator.analysis.names.module import Module
from migrator.rules.api.renaming.aliases import rename_aliases, respell
from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.helpers import helper
from migrator.source.edits import rename_attribute, replace

_ALIASES = {
    "base64.decodestring": "base64.decodebytes",
    "base64.encodestring": "base64.encodebytes",
    "configparser.SafeConfigParser": "configparser.ConfigParser",
    "time.clock": "time.process_time",
}


class StdlibAliases(Rule):
    name = "stdlib-aliases"
    summary = 'Replaces time.clock, Thread.isAlive, the file mode "rU" and other removed spellings.'
    why_safe = (
        "Each was an alias. time.clock gave processor time on Linux and macOS. fractions.gcd "
        "gets a helper, since math.gcd drops the sign and takes only integers."
    )
    mechanical = True
    tensorflow = False
    before = """\
import time

started = time.clock()
"""
    after = """\
import time

started = time.process_time()
"""

    def apply(self, file: File) -> Iterator[Rewrite]:
        module = file.module
        yield from rename_aliases(module, _ALIASES)
        yield from respell(module, {"fractions.gcd"}, lambda *_: [helper("gcd")])
        if re.search(r"""["'][rbt]*U[rbt]*["']""", file.source.text):
            yield from _without_universal_mode(module)
        calls = module.method_calls("isAlive")
        if calls and not any(f.name == "isAlive" for f in module.nodes(ast.FunctionDef)):
            uses_threads = file.source.mentions("hread")
            for call, method in calls:
                if uses_threads and not call.args:
                    yield Rewrite.of(rename_attribute(file.source, method, "is_alive"))


def _without_universal_mode(module: Module) -> Iterator[Rewrite]:
    """The `U` of `open(path, "rU")` did nothing, and is an error since Python 3.11."""
    for call in module.nodes(ast.Call):
        match call:
            case ast.Call(ast.Name("open") as name, [_, ast.Constant(str(mode)) as text, *_]):
                if "U" in mode and not module.flow.reaching(name):
                    quoted = module.source.code(text).replace("U", "" if "r" in mode else "r")
                    yield Rewrite.of(replace(module.source, text, quoted))
