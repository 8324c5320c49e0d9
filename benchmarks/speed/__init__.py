"""Times the whole command beside `tf_upgrade_v2`, and as its input grows."""
