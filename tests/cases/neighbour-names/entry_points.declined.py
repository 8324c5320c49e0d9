import pkg_resources  # finding

plugins = pkg_resources.iter_entry_points("x")
