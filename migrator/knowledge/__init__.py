"""What moved or changed between TensorFlow 1.15 and 2: generated facts, and overrides."""

from migrator.knowledge.dialect import only_in_v1, only_in_v2

__all__ = ["only_in_v1", "only_in_v2"]
