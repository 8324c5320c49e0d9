"""The stages of a native rewrite, in their order."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from migrator.analysis.names.project import Project
from migrator.native.connecting.objects import constructions, find_connected
from migrator.native.connecting.outside import give_specs, return_results
from migrator.native.connecting.splitting import Splitter
from migrator.native.connecting.updates import move_updates
from migrator.native.fallbacks import drop_version_fallbacks
from migrator.native.flow.homes import (
    drop_flowing_parameters,
    find_homes,
    inline_builders,
    pass_what_flows,
    stores_flow,
)
from migrator.native.flow.marking import Flow
from migrator.native.graph.building import build_in_time
from migrator.native.graph.calls import call_the_function, read_in_place
from migrator.native.graph.functions import Writer, remove_markers
from migrator.native.graph.kinds import kinds_of
from migrator.native.graph.local_names import LocalNames, capture, drop_suffixes
from migrator.native.graph.resolving import Resolver
from migrator.native.graph.segments import segments_of
from migrator.native.graph.sites import name_the_keys, sites_of
from migrator.native.graph.specs import read_shapes_from_specs
from migrator.native.graph.steps import collect_steps
from migrator.native.graph.tables import name_the_entries
from migrator.native.imports import settle_imports
from migrator.native.leftovers import (
    names_before,
    refuse_lost_names,
    refuse_old_names,
    refuse_uncalled_functions,
    unreached_graph_code,
)
from migrator.native.models.classes import make_modules, note_instances
from migrator.native.models.fission import split_compounds
from migrator.native.models.hoisting import Hoister, make_late, tell_versions_apart
from migrator.native.models.layers import rewrite_layers
from migrator.native.models.modules import convert_functions
from migrator.native.models.recurrent import rewrite_recurrent
from migrator.native.models.variables import rewrite_scopes, rewrite_variables
from migrator.native.names.graph_state import rewrite_graph_state
from migrator.native.names.mocks import mocked_names, refuse_mocked_names
from migrator.native.names.nest import to_the_public_nest
from migrator.native.names.plain import rewrite_plain_names
from migrator.native.names.platform import define_flags_in_absl, through_the_logger, to_absl
from migrator.native.program import Changes, Program, Remark
from migrator.native.sessions import mark_runs, remove_empty_blocks, remove_sessions
from migrator.native.shortening import end_of, has_late_changes, shorten
from migrator.native.training.collections import (
    name_total_losses,
    rewrite_lists_of_values,
    rewrite_lists_of_variables,
)
from migrator.native.training.inputs import rewrite_inputs, rewrite_seeds
from migrator.native.training.optimizers import rewrite_schedules
from migrator.native.training.savers import looks_for_the_latest, rewrite_savers
from migrator.native.training.summaries import rewrite_summaries, take_writings
from migrator.native.training.updates import Updates, free_the_tapes_name
from migrator.native.tree.names import class_of, statements_in
from migrator.native.untangling import feed_states_whole, join_returns, split_assignments, tidy_runs
from migrator.recording.survey import Surveyed

Texts = dict[str, str]  # By path. Their lines end in "\n".


@dataclass(frozen=True)
class Sources:
    """`paths` are the files to convert, of all the `texts` of a tree."""

    texts: Mapping[str, str]
    paths: list[str]
    survey: Surveyed
    mocked: set[str]  # The words of what any file of the tree replaces.

    def read(self) -> Program:
        project = Project(self.texts, self.texts.get)
        program = Program(self.survey, filter(None, map(project.module, self.paths)))
        others = {path: text for path, text in self.texts.items() if path not in self.paths}
        program.note_importers(project, others)
        return program


@dataclass(frozen=True)
class Way:
    with_keras_bases: bool = True
    connects: bool = False  # Objects that are given tensors are not sliced.


@dataclass
class Rewritten:
    texts: Texts  # Of the files that have changed.
    changes: Changes
    # The graph code and the native code with their loops cut, if a limit on runs hides a change.
    shortened: tuple[Texts, Texts] | None = None
    replaced: set[str] = field(default_factory=set)  # Old names.


def _changed(program: Program) -> Texts:
    texts = {path: program.printed(file) for path, file in program.files.items()}
    return {path: text for path, text in texts.items() if text != program.files[path].source.text}


def with_plain_names(sources: Sources, spared: Iterable[str] = ()) -> Rewritten:
    """For code that goes on building a graph."""
    program = sources.read()
    spared = {*spared, *mocked_names(program, sources.mocked)}
    replaced = rewrite_graph_state(program, spared)
    replaced |= rewrite_plain_names(program, is_eager=False, spared=spared)
    for stage in (through_the_logger, define_flags_in_absl, to_the_public_nest):
        replaced |= stage(program, spared)
    settle_imports(program)
    return Rewritten(_changed(program), program.changes, replaced=replaced)


def unreached_obstacles(sources: Sources) -> list[Remark]:
    """All at once, since each try costs a run."""
    program = sources.read()
    drop_version_fallbacks(program)
    return unreached_graph_code(program)


def ways_for(sources: Sources) -> Iterator[Way]:
    """The best first."""
    yield from (Way(), Way(with_keras_bases=False))
    if constructions(sources.read()):
        yield Way(with_keras_bases=False, connects=True)


def as_native(sources: Sources, way: Way) -> Rewritten:
    """Raises `Declined`."""
    program = sources.read()
    refuse_uncalled_functions(program)
    refuse_mocked_names(program, sources.mocked)
    before, is_cut = names_before(program), has_late_changes(program)
    _rewrite_calls(program)
    _make_models(program, way)
    _rewrite_training(program, any(map(looks_for_the_latest, sources.texts.values())))
    _write_functions(program)
    settle_imports(program)
    refuse_old_names(program)
    refuse_lost_names(program, before)
    rewritten = Rewritten(_changed(program), program.changes)
    if is_cut:
        original, end = sources.read(), end_of(program)
        for each in (original, program):
            shorten(each, end)
        rewritten.shortened = _changed(original), _changed(program)
    return rewritten


def _rewrite_calls(program: Program) -> None:
    stages: tuple[Callable[[Program], object], ...] = (
        drop_version_fallbacks,
        free_the_tapes_name,
        split_assignments,
        mark_runs,
        feed_states_whole,
        tidy_runs,
        name_the_entries,
        name_the_keys,
        remove_sessions,
        to_absl,
        to_the_public_nest,
        name_total_losses,
        lambda program: rewrite_plain_names(program, is_eager=True),
        rewrite_variables,
        rewrite_layers,
        rewrite_recurrent,
        rewrite_scopes,
        rewrite_lists_of_values,
        rewrite_summaries,
        rewrite_inputs,
        rewrite_seeds,
        rewrite_schedules,
    )
    for stage in stages:
        stage(program)


def _make_models(program: Program, way: Way) -> None:
    makings = find_connected(program) if way.connects else []
    move_updates(program, makings)
    find_homes(program)
    inline_builders(program)
    pass_what_flows(program)
    drop_flowing_parameters(program)
    read_shapes_from_specs(program)
    note_instances(program)
    hoister = Hoister(program)
    splitter = Splitter(program, hoister)
    convert_functions(program, hoister, splitter.split, with_keras_bases=way.with_keras_bases)
    return_results(program, splitter, makings)
    give_specs(program, splitter, makings)
    scopes = [
        each
        for each in program.homes
        if isinstance(each, ast.Module | ast.FunctionDef) and program.is_attached(each)
    ]
    for scope in sorted(
        scopes,
        key=lambda each: min((program.time(s) or 1e18 for s in statements_in(each)), default=0),
    ):
        hoister.hoist(scope)
        flow = split_compounds(program, scope, is_home=True)
        if isinstance(scope, ast.FunctionDef) and stores_flow(program, scope):
            make_late(program, scope, flow, class_of(program, scope))
        tell_versions_apart(program, scope, Flow(program, scope), is_home=True)
    make_modules(program, with_keras_bases=way.with_keras_bases)


def _rewrite_training(program: Program, is_latest_looked_for: bool) -> None:
    rewrite_lists_of_variables(program)
    Updates(program).rewrite()
    rewrite_savers(program, is_latest_looked_for=is_latest_looked_for)


def _write_functions(program: Program) -> None:
    writings = take_writings(program)
    steps = collect_steps(program)
    resolver = Resolver(program, steps)
    sites = sites_of(program, resolver, writings)
    plain = [site for site in sites if not (site.placed or site.inputs)]
    kinds = kinds_of(program, [site for site in sites if site not in plain])
    segments = segments_of(program, resolver, kinds)
    capture(program, segments, kinds)
    Writer(program, LocalNames(program, steps), segments).write(kinds)
    for site in plain:
        read_in_place(program, site)
    calls = {k: [call_the_function(program, k, site) for site in k.sites] for k in kinds}
    build_in_time(program, kinds, {kind: own[0] for kind, own in calls.items()})
    remove_markers(program, steps)
    join_returns(program)
    remove_empty_blocks(program)
    drop_suffixes(program)
