"""Whether `verify` tells a faithful native rewrite from a faulty one."""
