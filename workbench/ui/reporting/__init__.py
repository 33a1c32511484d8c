"""Reports in the window, and the parts of them that need Qt."""
