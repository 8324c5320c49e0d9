"""What the original exercised besides its checks, and the migrated test does not."""
