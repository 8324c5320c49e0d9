"""Tells which files are Python 2, and sends those through the first stage."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from migrator.codemod.python_2.outline import (
    REMEMBERED_AS,
    RULE,
    ProjectOutline,
    outline_of,
)
from migrator.knowledge.dependency_files import is_dependency_file
from migrator.model.options import Options
from migrator.model.past import Past, Recollection
from migrator.model.results import FileResult, Finding, Status
from migrator.model.support import HELPER_PREFIX
from migrator.source.source import SourceError, room_to_recurse

if TYPE_CHECKING:
    from migrator.analysis.names.module import Module
    from migrator.analysis.names.project import Project
    from migrator.analysis.versions.python import Trait, Traits
    from migrator.codemod.python_2.stage import Converted

# A file without any of these is not parsed for the sake of its evidence.
_WORDS = (
    *("python2", "basestring", "raw_input", "unichr", "unicode(", " unicode)", "sys.maxint"),
    *(".iteritems()", ".iterkeys()", ".itervalues()", ".has_key(", "izip", "imap", "urllib2"),
    *("import cPickle", "import Queue", "import StringIO", "StringIO import", "import ConfigP"),
    *("from cPickle", "from Queue", "cStringIO", "import urlparse", "urllib.url"),
)
# Apart, each starts with a word, which is found many times as fast.
_STATEMENTS = (
    re.compile(r"print(?:[ \t]+[\w\"'[]|[ \t]*[\"'>])"),
    re.compile(r"except [\w.]+, ?\w+:"),
)
_TAKES_XRANGE = re.compile(r"import [^\n]*xrange")
_KNOWS_OF_3 = re.compile(r"\n(?:from __future__ import|import six\b|from six\b)")
_IS_MIGRATED = re.compile(rf"(?m)^[ \t]*(?:def|class|from|import) [^\n]*\b{HELPER_PREFIX}")
_DECLARES_2 = re.compile(
    r"""(?m)^[^#\n]*?(?:python_requires|requires-python)\s*=\s*["']?[^"'\n]*(?:<\s*3(?:\.0)?|"""
    r"""[=~]=\s*2\.[\d.*]+)\s*(?:["']|$)|^\s*(?:- )?python(?:_version)?\s*=+\s*["']?[~^]?2\."""
)
_DECLARES_3 = re.compile(r"""(?m)^[^#\n]*?(?:python_requires|requires-python)\s*=\s*["']?>=\s*3""")
_SAMPLE = 64  # It keeps the cost the same for a tree of any size.
_CLEAR_LEAD = 4
_FEW_STRAYS = 10  # Files for both versions, to each that names something of Python 2.
_ASK = (
    "{} on Python 2 than on 3, and neither the file nor its project shows which it ran on. "
    "It is left as it was; pass --python 2 or --python 3"
)
_STRAY = (
    "{} is not in Python 3, which the {} runs on; replace it or, if this is Python 2 code, "
    "migrate the original with --python 2"
)


class Python(Enum):
    TWO = auto()
    THREE = auto()
    UNCLEAR = auto()


class FirstStage:
    """`read` gives the files as they are saved. Paths are those of a `Project`."""

    def __init__(
        self,
        paths: Iterable[str],
        read: Callable[[str], str | None],
        recall: Callable[[str], Recollection],
        options: Options,
    ) -> None:
        self._all_paths, self._recall = sorted(paths), recall
        self._read: Callable[[str], str] = lambda path: read(path) or ""
        self._paths = [p for p in self._all_paths if p.endswith(".py") and not p.startswith("../")]
        self._stated = options.python
        self._is_off = options.python == "3" or not options.applies(RULE)
        self._in_question: dict[tuple[str, int], bool] = {}
        self._votes: dict[str, Python | None] = {}
        self._has_old_code = False  # As far as the votes have shown.
        self._seen: dict[str, Trait | None] = {}
        self._views: dict[tuple[str, int], str | None] = {}

    def view(self, path: str, text: str) -> str:
        """The file as the analysis of others should see it."""
        if not path.endswith(".py") or not self._is_in_question(path, text):
            return text
        key = path, hash(text)
        if key not in self._views:
            try:
                converted = self.converted(path, text, is_viewed=True)
            except Exception:  # The file's own migration reports it.
                converted = None
            self._views[key] = getattr(converted, "text", None)
        return self._views[key] or text

    def migrate(
        self, text: str, path: str, project: "Project", options: Options, *, notebook: bool = False
    ) -> FileResult:
        """As `migrate_source`."""
        from migrator.codemod import migrate_source

        def as_python_3() -> FileResult:
            return migrate_source(text, path, project, options, notebook=notebook)

        result = None
        if not self._is_in_question(path, text):
            result = as_python_3()
            if self._is_off or [finding.rule for finding in result.findings] != ["syntax"]:
                return result
        try:
            found = self.converted(path, text)
        except SourceError as error:
            finding = Finding(error.line, RULE, error.message, cause=f"{RULE}:refused")
            return FileResult(path, Status.FAILED, text, text, findings=[finding])
        if found is not None and not isinstance(found, Finding):
            from migrator.codemod.python_2.stage import migrate_converted

            result = migrate_converted(text, found, path, project, options, notebook)
            vote = None if notebook else self._vote_of(path)
            noted = (
                *result.judged.evidence,
                REMEMBERED_AS,
                *([_as_evidence(vote)] if vote else []),
            )
            result.judged = replace(result.judged, evidence=noted)
            return result
        result = result or as_python_3()
        if found and result.status is not Status.FAILED:
            result.findings = sorted([*result.findings, found], key=lambda each: each.line)
        return result

    def may_convert(self, path: str) -> bool:
        """Without migrating it. `path` may be that of a notebook."""
        if path.endswith(".ipynb"):
            return not self._is_off and (bool(self._stated) or 'python2"' in self._read(path))
        text = self._read(path)
        return (
            self._is_in_question(path, text)
            and self._awaits(path, text)
            and (
                self._python_around(_top_of(path)) is not Python.THREE
                or self.view(path, text) != text
            )
        )

    def can_read(self, text: str) -> bool:
        try:
            return _translated("", text) is not None
        except SourceError:
            return False

    def for_notebook(self, path: str, options: Options) -> "FirstStage | None":
        """For one whose kernel is Python 2. None if it is not to be converted."""
        if self._is_off or not self._awaits(path, ""):
            return None
        return FirstStage(self._all_paths, self._read, self._recall, replace(options, python="2"))

    @cached_property
    def fingerprint(self) -> object:
        """Of all that one file's conversion takes from the others."""
        if self._is_off:
            return None
        pythons = {
            top: self._python_around(top) for top in sorted({"", *map(_top_of, self._paths)})
        }
        if set(pythons.values()) == {Python.THREE}:
            return self._vote("")
        around = self._around
        closed = sorted({p for p in self._paths if around.is_only_imported(p.rpartition("/")[0])})
        return pythons, sorted(around.own_names), closed

    def converted(
        self, path: str, text: str, *, is_viewed: bool = False
    ) -> "Converted | Finding | None":
        """A finding for Python 3 with a remnant of 2. Raises `SourceError` if it must wait."""
        from migrator.analysis.versions.python import Trait, is_written_for_both

        with room_to_recurse():
            module, traits = self._examine(path, text)
            has_old_syntax = Trait.OLD_SYNTAX in traits
            if module is None or not (self._awaits(path, text) or (is_viewed and has_old_syntax)):
                return None
            clue = traits.get(Trait.OLD_NAME)
            python = Python.THREE if Trait.NEW in traits else self._python_of(path, traits)
            if python is Python.THREE:
                if clue is None or has_old_syntax or clue.what == "python2":
                    return None
                message = _STRAY.format(
                    f"`{clue.what}`", "file" if Trait.NEW in traits else "project"
                )
                return Finding(clue.line, RULE, message, cause=f"{RULE}:remnant")

            from migrator.codemod.python_2 import stage

            is_aware = is_written_for_both(module)
            if python is Python.UNCLEAR:
                if is_aware:
                    return None
                if line := stage.first_number_at_stake(module, self._around):
                    raise SourceError(line, _ASK.format("this may give another number"))
                if Trait.OLD_HINT not in traits:
                    return None
            module = module if has_old_syntax else _translated(path, text) or module
            is_for_both = is_aware and not (has_old_syntax or clue)
            return stage.convert(module, self._around, is_for_both=is_for_both)

    def _is_in_question(self, path: str, text: str) -> bool:
        """Cheap. What it misses does not parse, and so shows itself."""
        if self._is_off:
            return False
        key = path, hash(text)
        if key not in self._in_question:
            self._in_question[key] = _may_be_old(text) or (
                self._awaits(path, text) and self._python_around(_top_of(path)) is not Python.THREE
            )
        return self._in_question[key]

    def _awaits(self, path: str, text: str) -> bool:
        """A file goes through the stage once, since afterwards its `/` is that of Python 3."""
        known = self._recall(path)
        if known.past is Past.OLD:
            return known.is_edited or REMEMBERED_AS not in known.evidence
        if known.past in (Past.MIGRATED, Past.PARTLY):
            return False
        return HELPER_PREFIX not in text or not _IS_MIGRATED.search(text)

    def _python_of(self, path: str, traits: "Traits") -> Python:
        from migrator.analysis.versions.python import Trait

        if Trait.OLD_SYNTAX in traits:
            return Python.TWO
        around = self._python_around(_top_of(path))
        if Trait.OLD_NAME in traits:
            is_stray = around is Python.THREE and self._vote("") is not None
            return Python.THREE if is_stray else Python.TWO
        # It came after the migration, or was found to be done.
        if self._recall(path).past in (Past.NEW, Past.LEFT_ALONE):
            return Python.THREE
        is_alone = around is Python.THREE and self._vote("") is None
        return Python.UNCLEAR if is_alone and Trait.OLD_HINT in traits else around

    def _python_around(self, folder: str) -> Python:
        if self._stated:
            return Python.TWO
        whole = self._vote("")
        if whole is None:
            return Python.THREE
        # One repository may hold a folder for each version.
        near = self._vote(folder) if folder and self._has_old_code else None
        if whole is Python.UNCLEAR:
            return near or whole
        return Python.UNCLEAR if {whole, near} == {Python.TWO, Python.THREE} else whole

    def _vote(self, folder: str) -> Python | None:
        """None where there is nothing to weigh."""
        if folder not in self._votes:
            paths = [path for path in self._paths if path.startswith(folder)]
            paths.sort(key=lambda path: (zlib.crc32(ascii(path).encode()), path))
            self._votes[folder] = self._weigh(paths[:_SAMPLE], is_whole=not folder)
        return self._votes[folder]

    def _weigh(self, paths: list[str], *, is_whole: bool) -> Python | None:
        suspects = [path for path in paths if self._may_speak_for_2(path)]
        is_declared = is_whole and self._declares(_DECLARES_2)
        without_evidence = Python.THREE if len(self._paths) > _SAMPLE and is_whole else None
        if is_whole and not suspects and not is_declared:
            return without_evidence

        if is_whole and not is_declared and self._declares(_DECLARES_3):
            return Python.THREE

        from migrator.analysis.versions.python import Trait

        votes = Counter(map(self._vote_of, suspects))
        old = 2 * votes[Trait.OLD_SYNTAX] + votes[Trait.OLD_NAME] + _CLEAR_LEAD * is_declared
        self._has_old_code |= old > 0
        if is_whole and not old:
            return without_evidence

        def is_outweighed() -> bool:
            aware = votes[Trait.NEW] + votes[Trait.BOTH] + votes[Trait.FUTURE]
            return votes[Trait.NEW] >= _CLEAR_LEAD * old or aware >= _FEW_STRAYS * old

        others = [path for path in paths if path not in suspects]
        # Most such votes can be read off the imports, without parsing.
        shown = sum(bool(_KNOWS_OF_3.search(self._read(path))) for path in others)
        if old and shown >= _FEW_STRAYS * old:
            return Python.THREE
        for path in others:
            if old and is_outweighed():
                break
            votes[self._vote_of(path)] += 1
        new, both = votes[Trait.NEW], votes[Trait.BOTH] + votes[Trait.FUTURE] / 2
        if not old:
            return Python.THREE if new else None
        if old >= _CLEAR_LEAD * new and 2 * old > both:
            return Python.TWO
        return Python.THREE if is_outweighed() else Python.UNCLEAR

    def _may_speak_for_2(self, path: str) -> bool:
        return REMEMBERED_AS in self._recall(path).evidence or _may_be_old(self._read(path))

    def _vote_of(self, path: str) -> "Trait | None":
        """A file that was converted votes as it did before."""
        from migrator.analysis.versions.python import Trait, vote_in

        evidence = self._recall(path).evidence
        if REMEMBERED_AS in evidence:
            return next((each for each in Trait if _as_evidence(each) in evidence), None)
        if path not in self._seen:
            try:
                with room_to_recurse():
                    self._seen[path] = vote_in(self._examine(path, self._read(path))[1])
            except SourceError:
                self._seen[path] = Trait.OLD_SYNTAX
            except Exception:  # The file's own migration reports it.
                self._seen[path] = None
        return self._seen[path]

    def _examine(self, path: str, text: str) -> "tuple[Module | None, Traits]":
        from migrator.analysis.versions.python import traits_of

        module = _parsed(path, text)
        translated = None if module else _translated(path, text)
        if not (module := module or translated):
            return None, {}
        own_names = self._around.own_names if _may_be_old(text) else frozenset()
        return module, traits_of(module, own_names, is_translated=translated is not None)

    @cached_property
    def _around(self) -> ProjectOutline:
        return outline_of(self._paths, self._read)

    def _declares(self, sign: re.Pattern[str]) -> bool:
        texts = (self._read(path) for path in self._all_paths if is_dependency_file(path))
        return any("python" in text and sign.search(text) for text in texts)


def _as_evidence(vote: "Trait") -> str:
    return f"{REMEMBERED_AS}:{vote.name.lower()}"


def _top_of(path: str) -> str:
    top, slash, _ = path.partition("/")
    return top + slash if slash else ""


@lru_cache(2 * _SAMPLE)
def _may_be_old(text: str) -> bool:
    return (
        any(map(text.__contains__, _WORDS))
        or ("xrange" in text and not _TAKES_XRANGE.search(text))
        or any(
            _starts_statement(text, found.start())
            for each in _STATEMENTS
            for found in each.finditer(text)
        )
    )


def _starts_statement(text: str, position: int) -> bool:
    return text[text.rfind("\n", 0, position) + 1 : position].rstrip()[-1:] in ("", ":", ";")


def _parsed(path: str, text: str) -> "Module | None":
    """In a project of its own, since the stage has yet to say what the others hold."""
    from migrator.analysis.names.project import Project

    try:
        return Project([], lambda path: None).parse(path, text)
    except SourceError:
        return None


def _translated(path: str, text: str) -> "Module | None":
    from migrator.source.python_2 import translate

    try:
        translated = translate(text)
    except RecursionError:  # It is past the limit, which the rules report.
        return None
    return None if translated is None else _parsed(path, translated)
