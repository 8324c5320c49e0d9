"""Syntax trees that can be changed in place, and that keep their text where they are not."""
