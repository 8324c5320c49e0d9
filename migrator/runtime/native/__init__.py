"""Definitions that `--native` writes into a script, under their names without `_tf1_native_`."""
