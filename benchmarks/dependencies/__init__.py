"""Hands migrated dependency files to the tools that install them. It needs their registries."""
