"""Makes TensorFlow 2 behave as 1.15 where no baseline is given."""
