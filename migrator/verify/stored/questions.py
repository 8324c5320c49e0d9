"""The names under which a recording keeps its answers."""

from dataclasses import asdict

from migrator.verify.run.upsets import PLAIN, Probes, Upset

FIRST = "first"
LEAD = "lead"  # With its weights after each update, and random numbers that can be drawn again.
PROBLEM = "problem"  # Why the file could not be collected.


def asked_on(device: str, seed: int, question: str) -> str:
    return f"{device}, seed {seed}: {question}"


def of_upset(upset: Upset, turn: int = 0) -> str:
    """`turn` tells apart the repeats of one question."""
    plain = asdict(PLAIN)
    changes = [f"{name}={value}" for name, value in asdict(upset).items() if value != plain[name]]
    return " ".join(changes) or f"repeat {turn + 1}"


def of_scrambling(probes: Probes) -> str:
    return "scrambled" + " upwards" * probes.upwards + " floats" * probes.whole_file


def of_tripping(path: str, line: int) -> str:
    return f"tripped {path}:{line}"
