"""Lists what two recordings of one test or command do not have in common."""
