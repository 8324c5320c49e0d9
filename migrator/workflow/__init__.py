"""What the commands do: migrate, verify, step back, write and report."""
