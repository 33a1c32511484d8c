"""Lesson scripts, and the demonstrations that are not models."""
