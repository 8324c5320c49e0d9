"""Runs a command as the leader or the follower in a lockstep."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile

from migrator.recording.job import Job
from migrator.recording.lockstep import Lockstep, Replay
from migrator.verify.baseline.command_runs import Runner
from migrator.verify.compare.lockstep.comparison import Following
from migrator.verify.compare.lockstep.pairing import with_itself
from migrator.verify.compare.lockstep.plan import Plan
from migrator.verify.compare.lockstep.training import Training
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES

LIVE_ROOM = 3 << 30  # For the weights and gradients of a leader's first updates, on disk.
_LAST_PLACES = 4
_SALTS = (0, 2, 3)  # A follower has 1.
_STEPS_OF_TRAINING = 10


def lead(original: Runner, job: Job, room: int = LIVE_ROOM) -> Training | None:
    """With unlucky first weights, such as dead ReLUs, nothing is trained, and nothing shown."""
    for salt in _SALTS:
        leader = original.in_lockstep(job, Lockstep(Replay(salt), room))
        if not leader or leader.summary.updates or not (leader.draws and leader.weights):
            break
        if len(leader.steps) < _STEPS_OF_TRAINING:
            break
    return leader


def follow(runner: Runner, job: Job, plan: Plan, asked: Lockstep, folder: Path) -> Training | None:
    leader = plan.leader.summary
    with NamedTemporaryFile(dir=folder, suffix=".npz", delete=False) as file:
        path = Path(file.name)
    try:
        plan.write(path)
        return runner.in_lockstep(job, replace(asked, plan=str(path), judged=leader.judged))
    finally:
        path.unlink()


def rounding_of(original: Runner, job: Job, leader: Training, folder: Path) -> Mapping[str, float]:
    """How far the original gets from itself in one step, if each weight is a little off."""
    plan = Plan(leader, with_itself(list(leader.weights.values())), _LAST_PLACES)
    updates = leader.summary.updates
    last = (updates, updates) if leader.summary.judged < updates else None
    asked = Lockstep(
        Replay(-1, {each.key: each.seed for each in leader.draws}),
        last=last,
        most_updates=updates if leader.stopped and updates else None,
    )
    again = follow(original, job, plan, asked, folder)
    if again is None:
        return {}
    # Only with its gradients' errors allowed for does an update show an error of its own.
    first = Following(plan, again, DEFAULT_TOLERANCES).errors()
    return Following(plan, again, DEFAULT_TOLERANCES, first).errors()
