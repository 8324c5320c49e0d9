"""Other functions that the standard library has dropped since Python 3.7."""

import ast
from collections.abc import Iterator

from migrator.rules.base import File, Rewrite, Rule
from migrator.rules.renaming.aliases import rename_aliases
from migrator.syntax.edits import rename_attribute

_ALIASES = {
    "base64.decodestring": "base64.decodebytes",
    "base64.encodestring": "base64.encodebytes",
    "configparser.SafeConfigParser": "configparser.ConfigParser",
    "time.clock": "time.process_time",
}


class StdlibAliases(Rule):
    name = "stdlib-aliases"
    summary = "Replaces time.clock, base64.encodestring, Thread.isAlive and SafeConfigParser."
    why_safe = "Each was an alias. time.clock gave processor time on Linux and macOS."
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
        calls = module.method_calls("isAlive")
        if calls and not any(f.name == "isAlive" for f in module.nodes(ast.FunctionDef)):
            uses_threads = "hread" in file.source.text
            for call, method in calls:
                if uses_threads and not call.args:
                    yield Rewrite.of(rename_attribute(file.source, method, "is_alive"))
