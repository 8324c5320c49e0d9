"""Runs test files and commands, on copies of a tree and in processes of their own."""
