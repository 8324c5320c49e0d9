"""Trees, notebooks, settings, workers and safe writing."""
