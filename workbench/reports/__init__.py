"""Reports, draws and code for other programs."""
