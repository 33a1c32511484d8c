"""Checks that an installed program can run on itself."""
