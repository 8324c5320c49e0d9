"""All that differs between a leader and one run that followed it."""

from collections.abc import Mapping
from functools import cached_property

from migrator.verify.compare.lockstep.gaps import Gap, Stage
from migrator.verify.compare.lockstep.plan import Plan
from migrator.verify.compare.lockstep.reads import Reads
from migrator.verify.compare.lockstep.training import Training
from migrator.verify.compare.lockstep.updates import Updates
from migrator.verify.compare.tolerances import DEFAULT_TOLERANCES
from migrator.verify.model import Tolerance

_OPS_IN_A_STEP = 5  # Times the tolerance for one value.
_FINEST = 1e-6  # A learning rate is a float32 even where the weights are wider.
_MARGIN = 5  # Times what rounding does to the original.
LARGEST_ROUNDING = 0.05


class Following:
    """`rounding` has, by key, how far a few rounding errors move the original within one step."""

    def __init__(
        self,
        plan: Plan,
        follower: Training,
        tolerances: Mapping[str, Tolerance],
        rounding: Mapping[str, float] | None = None,
    ) -> None:
        self.plan, self.follower, self._tolerances = plan, follower, tolerances
        self.rounding = rounding or {}
        self._allowed = {
            key: min(_MARGIN * e, LARGEST_ROUNDING) for key, e in self.rounding.items()
        }
        self.reads = Reads(plan.leader, follower, self._limit, self._allowed)
        self.updates = Updates(plan, follower, self._limit, self._allowed)

    def _limit(self, dtype: str) -> float:
        tolerance = self._tolerances.get(dtype, Tolerance(0, 0))
        if tolerance != DEFAULT_TOLERANCES.get(dtype):
            return tolerance.rtol  # What the user set is taken as it is.
        return max(_OPS_IN_A_STEP * tolerance.rtol, _FINEST)

    @cached_property
    def gaps(self) -> list[Gap]:
        """Those that rounding does not explain, the first first."""
        every = [*self.reads.gaps(), *self.updates.gaps()]
        found = [gap for gap in every if gap.error > max(gap.limit, self._allowed.get(gap.key, 0))]
        # Of the weights of one update, the one that is furthest off says most.
        return sorted(
            found, key=lambda gap: (gap.order, 0 if gap.stage is Stage.READ else -gap.error)
        )

    def is_chance(self, gap: Gap) -> bool:
        """Whether the original is that far from itself."""
        own = self.rounding.get(gap.key, 0)
        return own > LARGEST_ROUNDING / _MARGIN and gap.error <= 2 * _MARGIN * own

    def errors(self) -> dict[str, float]:
        """The largest by key, where the follower is the original itself."""
        gaps = [*self.reads.paired_in_order(), *self.updates.gaps(), *self.updates.gradient_errors]
        found: dict[str, float] = {}
        for gap in (gap for gap in gaps if gap.error > gap.limit / _MARGIN):
            found[gap.key] = max(found.get(gap.key, 0), float(f"{min(gap.error, 1e30):.2g}"))
        return found
