"""Views: the window, its panels and plots, the theme and the list of commands."""

import builtins

import shiboken6  # noqa: F401

# To look for `from __feature__ import`, PySide reads and keeps the source of every module that is imported after it.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
