"""Requires that the migrated test still asks for the devices that the original asked for."""

from collections.abc import Iterator, Sequence

from migrator.recording.events import (
    DeviceScope,
    Event,
    GpuRequest,
)
from migrator.verify.compare.faults import Fault, Mismatch, doubt

_DEFAULTS = {"job": "localhost", "replica": 0, "task": 0, "device_index": 0}


def lost_devices(old: Sequence[DeviceScope], new: Sequence[DeviceScope]) -> Iterator[Mismatch]:
    # A library often hands on the device of a tensor, which is the CPU only where a test pins it.
    wanted = [each for each in old if each.in_test or _is_elsewhere(each.device)]
    for scope in wanted:
        alike = {(e.place.path, e.place.line) for e in wanted if e.device == scope.device}
        if sum(each.uses for each in new if _covers(each, scope)) < len(alike):
            device = "/".join(map(str, scope.device.values())) or "a chosen device"
            reason = (
                f"a device is lost: the {scope.name} at {scope.place} put ops on {device}, "
                "and no scope does so in its place"
            )
            yield Mismatch(scope, None, Fault(reason, in_text=True))


def lost_gpu_requests(old: Sequence[GpuRequest], new: Sequence[GpuRequest]) -> Iterator[Mismatch]:
    """Read from the source, since the code may need a GPU in order to run."""
    for request in [each for each in old if each.is_sure and not new][:1]:
        reason = (
            f"a device may be lost: {request.place} asks for a GPU where there is one, "
            "and the migrated test has no scope that could"
        )
        yield Mismatch(request, None, doubt(reason))


def pins_to_the_cpu(events: Sequence[Event]) -> bool:
    scopes = (each for each in events if isinstance(each, DeviceScope) and each.in_test)
    return any(each.device.get("device_type") == "CPU" for each in scopes)


def _is_elsewhere(device: dict[str, str | int]) -> bool:
    return device.get("device_type") not in (None, "CPU")


def _covers(new: DeviceScope, old: DeviceScope) -> bool:
    named = _DEFAULTS | new.device
    return all(named.get(part) == value for part, value in old.device.items())
