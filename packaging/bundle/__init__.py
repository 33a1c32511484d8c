"""The steps that make a download. `build.py` calls `linux`, `windows` and `macos`, which share the rest."""
