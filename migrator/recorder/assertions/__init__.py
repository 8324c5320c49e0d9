"""Records each check as the conditions that it stands for."""
