"""Programs for those who work on migrator. They are not in the wheel."""
