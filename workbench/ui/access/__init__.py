"""The keyboard, and the terms that explain themselves."""
