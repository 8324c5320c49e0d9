"""A run of migrated graph code that notes what each of its expressions is, for `--native`."""
