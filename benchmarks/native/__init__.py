"""How many training scripts and projects `--native` makes real TensorFlow 2."""
